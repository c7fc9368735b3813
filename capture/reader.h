// Reads what the layer has written (see records.h), from all the processes of one run.
#pragma once

#include "capture/records.h"

#include <map>

namespace gridproof::capture {

struct SeenLaunch {
    Launch launch;
    DeviceChoices choices;
    std::uint64_t count = 0;
};

struct Capture {
    std::map<Digest, Program> programs;
    std::map<Digest, Device> devices;
    std::map<Digest, Digest> binaries; ///< The program that each binary was read from.
    std::vector<SeenLaunch> launches;  ///< Distinct, in the order of their first appearance.
    std::uint64_t unrecorded = 0;      ///< Launches past the limit on distinct ones, or whose record is lost.
    std::uint64_t idle = 0;            ///< Calls that ran nothing.
};

/// Makes `folder` ready for the layer. Throws InputError.
void startCapture(const std::string& folder);

/// A journal is read up to its first damaged record. Throws InputError if the tally is not of this version.
Capture parseCapture(std::string_view tally, const std::vector<std::string>& journals);

/// Throws InputError.
Capture readCapture(const std::string& folder);

} // namespace gridproof::capture
