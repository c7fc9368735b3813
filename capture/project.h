// A capture as a project that `gridproof check` verifies: source files, and one spec entry for each distinct launch.
//
// Launches are one if they have the same source, build options and facts. They are also one if they differ only in
// arguments that reach no address, branch or barrier, as a seed or a scale factor does. Those are then left open.
#pragma once

#include "capture/reader.h"
#include "capture/signature.h"
#include "capture/source_tree.h"
#include "specs/spec_file.h"

#include <set>

namespace gridproof::capture {

/// A program as one device builds it, with the launches of its kernels.
struct Unit {
    SourceTree tree;
    std::string obstacle;                        ///< Why it has no source to compile, if it has none.
    std::vector<std::size_t> launches;           ///< Indices into Capture::launches.
    std::map<std::string, Signature> signatures; ///< Of the launched kernels. The caller compiles and fills them in.

    const std::string& file() const { return tree.files.front().path; }
};

std::vector<Unit> unitsOf(const Capture& capture);

struct DistinctLaunch {
    const Unit* unit = nullptr;
    std::string kernel;
    std::size_t first = 0;   ///< Index into Capture::launches.
    std::uint64_t count = 0; ///< How often the program made it.
    specs::LaunchSpec spec;
    std::string obstacle;       ///< Why it has no spec, if it has none.
    std::set<std::string> open; ///< The arguments in which its launches differ.
};

/// In the order in which the program first made them. `dataMatters` keeps launches with different data apart, as
/// letting writes of one value pass requires.
std::vector<DistinctLaunch> distinctLaunches(const Capture& capture, const std::vector<Unit>& units, bool dataMatters);

/// "launch 1" for index 0.
std::string launchName(std::size_t index);

/// How often the program made it, and with which differences.
std::string describeRepeats(const DistinctLaunch& launch);

/// One for each launch that has a spec.
std::vector<specs::SpecEntry> capturedEntries(const std::vector<DistinctLaunch>& launches);

/// The symbolic launches that those of each kernel fit. See guess.h.
std::vector<specs::SpecEntry> guessedEntries(const std::vector<DistinctLaunch>& launches);

} // namespace gridproof::capture
