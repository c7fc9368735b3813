// The writing end of the capture folder.
#pragma once

#include "capture/records.h"

#include <functional>
#include <unordered_map>
#include <unordered_set>

namespace gridproof::capture::layer {

/// Not thread-safe, except for `retract` and `countIdle`. A forked child carries on with its copy.
class Journal {
public:
    /// Nothing if the folder has no tally of this version.
    static std::optional<Journal> open(const std::string& folder);

    /// Writes it unless it is written already, and gives its digest.
    Digest add(const Record& record);

    /// Counts a launch, and writes it if it is new. Gives its counter.
    std::uint64_t* count(const Launch& launch, const std::function<DeviceChoices()>& askDevice);

    /// Takes back a launch that the device has refused.
    void retract(std::uint64_t* counter);

    void countIdle();

private:
    Journal(std::string folder, TallyHeader* tally) : folder(std::move(folder)), tally(tally) {}

    void append(const std::string& bytes) const;

    std::string folder;
    TallyHeader* tally;
    std::unordered_set<Digest> written;
    std::unordered_map<std::string, std::uint64_t*> counters; ///< By encoded launch.
};

} // namespace gridproof::capture::layer
