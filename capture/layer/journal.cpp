#include "capture/layer/journal.h"

#include "capture/wire.h"

#include <atomic>
#include <cstdio>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

namespace gridproof::capture::layer {

std::optional<Journal> Journal::open(const std::string& folder) {
    const int file = ::open((folder + '/').append(tallyName).c_str(), O_RDWR | O_CLOEXEC);
    if (file < 0)
        return std::nullopt;
    // The lock lasts as long as the mapping, and tells the reader that this process may still launch.
    flock(file, LOCK_SH);
    const bool whole = lseek(file, 0, SEEK_END) == tallyBytes;
    void* mapped = whole ? mmap(nullptr, tallyBytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0) : MAP_FAILED;
    close(file);
    auto* tally = static_cast<TallyHeader*>(mapped);
    if (mapped == MAP_FAILED || tally->version != formatVersion)
        return std::nullopt;
    return Journal(folder, tally);
}

Digest Journal::add(const Record& record) {
    const std::string bytes = encode(record);
    const Digest digest = digestOf(bytes);
    if (written.insert(digest).second)
        append(bytes);
    return digest;
}

std::uint64_t* Journal::count(const Launch& launch, const std::function<DeviceChoices()>& askDevice) {
    std::string key = encode(launch);
    std::uint64_t* counter = &tally->unrecorded;
    if (const auto known = counters.find(key); known != counters.end()) {
        counter = known->second;
    } else if (const std::uint64_t slot = std::atomic_ref(tally->slots)++; slot < maximumLaunches) {
        append(encode(Record{FirstLaunch{slot, launch, askDevice()}}));
        counter = reinterpret_cast<std::uint64_t*>(tally + 1) + slot;
        counters.emplace(std::move(key), counter);
    }
    ++std::atomic_ref(*counter);
    return counter;
}

void Journal::retract(std::uint64_t* counter) {
    --std::atomic_ref(*counter);
    countIdle();
}

void Journal::countIdle() { ++std::atomic_ref(tally->idle); }

// The file is opened anew each time, because programs fork and close descriptors that they do not own. A failed write
// must not disturb the program; the reader finds a counter with no record, and reports that launch as undecided.
void Journal::append(const std::string& bytes) const {
    const std::string path = (folder + '/' + std::to_string(getpid())).append(journalExtension);
    if (std::FILE* file = std::fopen(path.c_str(), "abe")) {
        std::fwrite(bytes.data(), 1, bytes.size(), file);
        std::fclose(file);
    }
}

} // namespace gridproof::capture::layer
