#include "capture/host_process.h"

#include "capture/reader.h"
#include "support/error.h"
#include "support/files.h"

#include <fmt/format.h>

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <map>
#include <spawn.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace gridproof::capture {
namespace {

namespace fs = std::filesystem;

constexpr int endingSignals[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP};

/// These hosts keep binaries between runs, and would load ones whose source no capture has seen.
constexpr std::pair<const char*, const char*> cacheSwitches[] = {
    {"PYOPENCL_NO_CACHE", "1"},
    {"OPENCV_OPENCL_CACHE_ENABLE", "0"},
};

/// Beside the program in a build folder, or where it is installed.
fs::path findLayer() {
    const fs::path folder = fs::read_symlink("/proc/self/exe").parent_path();
    for (const fs::path& candidate :
         {folder / GRIDPROOF_LAYER_NAME, folder / GRIDPROOF_LAYER_FOLDER / GRIDPROOF_LAYER_NAME})
        if (fs::exists(candidate))
            return candidate.lexically_normal();
    throw InputError({}, fmt::format("the capture layer {} is not installed with this program", GRIDPROOF_LAYER_NAME));
}

std::vector<std::string> environmentFor(const std::string& folder) {
    std::map<std::string, std::string> variables;
    for (char** entry = environ; *entry; ++entry)
        if (const char* sign = std::strchr(*entry, '='))
            variables.try_emplace(std::string(*entry, sign - *entry), sign + 1);
    for (const auto& [name, value] : cacheSwitches)
        variables.try_emplace(name, value);
    variables[folderVariable] = folder;
    // Through a link, since the list cannot hold a path with a colon. The first layer is the nearest to the driver,
    // and so sees what the user's own layers pass on.
    const std::string layer = fs::path(folder) / GRIDPROOF_LAYER_NAME;
    fs::create_symlink(findLayer(), layer);
    std::string& layers = variables["OPENCL_LAYERS"];
    layers = layers.empty() ? layer : layer + ':' + layers;

    std::vector<std::string> entries;
    entries.reserve(variables.size());
    for (const auto& [name, value] : variables)
        entries.push_back(fmt::format("{}={}", name, value));
    return entries;
}

std::vector<char*> pointersTo(std::vector<std::string>& words) {
    std::vector<char*> pointers;
    pointers.reserve(words.size() + 1);
    for (std::string& word : words)
        pointers.push_back(word.data());
    pointers.push_back(nullptr);
    return pointers;
}

pid_t start(std::vector<std::string> command, std::vector<std::string> environment, const sigset_t& mask,
            bool outputToStandardError) {
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (outputToStandardError)
        posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    pid_t process = 0;
    const int error = posix_spawnp(&process, command[0].c_str(), &actions, &attributes, pointersTo(command).data(),
                                   pointersTo(environment).data());
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    if (error != 0)
        throw InputError({command[0]}, fmt::format("cannot run it: {}", std::strerror(error)));
    return process;
}

bool isCapturing(const std::string& folder) {
    const int tally = open((fs::path(folder) / tallyName).c_str(), O_RDONLY | O_CLOEXEC);
    const bool isLocked = flock(tally, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    close(tally);
    return isLocked;
}

/// Holds back the signals that end a process, and takes them as events while it waits.
class Waiter {
public:
    Waiter() {
        sigemptyset(&events);
        sigaddset(&events, SIGCHLD);
        for (const int signal : endingSignals)
            sigaddset(&events, signal);
        sigprocmask(SIG_BLOCK, &events, &original);
        std::signal(SIGCHLD, SIG_DFL);
        prctl(PR_SET_CHILD_SUBREAPER, 1);
    }

    ~Waiter() {
        prctl(PR_SET_CHILD_SUBREAPER, 0);
        if (termination != 0)
            raise(termination);
        sigprocmask(SIG_SETMASK, &original, nullptr);
    }

    Waiter(const Waiter&) = delete;
    Waiter& operator=(const Waiter&) = delete;

    int waitFor(pid_t process) {
        int status = 0;
        while (waitpid(process, &status, WNOHANG) == 0) {
            siginfo_t event{};
            // The terminal has already sent its signal to the program too.
            if (const int signal = sigwaitinfo(&events, &event); note(signal) && event.si_code != SI_KERNEL)
                kill(process, signal);
        }
        return status;
    }

    /// A process left in the background gets two seconds to load OpenCL, or else is taken for an unrelated daemon.
    /// False if any is still running.
    bool waitForOrphans(const std::string& folder) {
        constexpr timespec tick{0, 20'000'000};
        constexpr unsigned graceTicks = 100;
        for (unsigned ticks = 0;; ++ticks) {
            pid_t ended = 0;
            while ((ended = waitpid(-1, nullptr, WNOHANG)) > 0) {
            }
            if (ended < 0)
                return true;
            if (termination != 0 || (ticks >= graceTicks && !isCapturing(folder)))
                return false;
            if (ticks == graceTicks)
                writeAll(STDERR_FILENO, "gridproof: waiting for the program's child processes; Ctrl-C stops waiting\n");
            if (note(sigtimedwait(&events, nullptr, &tick)))
                return false;
        }
    }

    sigset_t original{};

private:
    /// Whether it asks to end.
    bool note(int signal) {
        if (signal == SIGTERM || signal == SIGHUP)
            termination = signal;
        return signal > 0 && signal != SIGCHLD;
    }

    sigset_t events{};
    int termination = 0;
};

} // namespace

// A process of its own removes the folder once the pipe closes, which covers SIGKILL and a crash too.
ScratchFolder::ScratchFolder() : folder(fs::absolute(fs::temp_directory_path()) / "gridproof-XXXXXX") {
    int ends[2];
    if (!mkdtemp(folder.data()) || pipe2(ends, O_CLOEXEC) != 0)
        throw InputError({folder}, fmt::format("cannot make a temporary folder: {}", std::strerror(errno)));
    const pid_t middle = fork();
    if (middle == 0) {
        if (setsid() >= 0 && fork() == 0) {
            dup2(ends[0], STDIN_FILENO);
            closefrom(STDOUT_FILENO);
            char byte = 0;
            std::error_code ignored;
            if (read(STDIN_FILENO, &byte, 1) == 0)
                fs::remove_all(folder, ignored);
        }
        _exit(0);
    }
    if (middle > 0)
        waitpid(middle, nullptr, 0);
    close(ends[0]);
    lifeline = ends[1];
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(folder, ignored);
    close(lifeline);
}

std::string runHost(const std::vector<std::string>& command, const std::string& folder, bool outputToStandardError) {
    startCapture(folder);
    Waiter waiter;
    const int status = waiter.waitFor(start(command, environmentFor(folder), waiter.original, outputToStandardError));
    const std::string end =
        WIFEXITED(status) ? fmt::format("exited with status {}", WEXITSTATUS(status))
                          : fmt::format("was killed by signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)));
    return waiter.waitForOrphans(folder) ? end : end + ", and left processes running whose later launches are not seen";
}

} // namespace gridproof::capture
