#include "support/files.h"

#include "support/error.h"

#include <fmt/format.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <fstream>
#include <unistd.h>

namespace gridproof {
namespace {

namespace fs = std::filesystem;

/// Gives errno, or 0.
int overwrite(const std::string& path, std::string_view contents) {
    const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return errno;
    const int failure = writeAll(descriptor, contents) ? 0 : errno;
    return close(descriptor) != 0 ? errno : failure;
}

int replace(const std::string& path, std::string_view contents) {
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    const std::string temporary = fmt::format("{}.{}.part", path, getpid());
    int failure = overwrite(temporary, contents);
    if (failure == 0 && std::rename(temporary.c_str(), path.c_str()) != 0)
        failure = errno;
    if (failure != 0)
        unlink(temporary.c_str());
    sigprocmask(SIG_SETMASK, &before, nullptr);
    return failure;
}

} // namespace

std::string readFile(const std::string& path) {
    std::error_code failure;
    const std::uintmax_t size = fs::file_size(path, failure);
    if (failure)
        throw InputError({path}, "cannot read this file: " + failure.message());
    if (size > largestFileBytes)
        throw InputError({path}, fmt::format("this file is over the limit of {} MiB", largestFileBytes >> 20));
    std::string contents(size, '\0');
    if (!std::ifstream(path, std::ios::binary).read(contents.data(), static_cast<std::streamsize>(size)))
        throw InputError({path}, fmt::format("cannot read this file: {}", std::strerror(errno)));
    return contents;
}

void writeFile(const std::string& path, std::string_view contents) {
    std::error_code ignored;
    fs::create_directories(fs::path(path).parent_path(), ignored);
    // A rename would put a file in the place of a device, a pipe or a link.
    const fs::file_status status = fs::symlink_status(path, ignored);
    const bool special = fs::exists(status) && !fs::is_regular_file(status);
    if (const int failure = special ? overwrite(path, contents) : replace(path, contents))
        throw InputError({path}, fmt::format("cannot write this file: {}", std::strerror(failure)));
}

bool writeAll(int descriptor, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t written = write(descriptor, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR)
            return false;
        bytes.remove_prefix(written < 0 ? 0 : written);
    }
    return true;
}

} // namespace gridproof
