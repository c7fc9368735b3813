// From a job to its launches: its kernels, each with the launches that comments and host code give it.
#pragma once

#include "verify/pipeline/sources.h"

namespace gridproof::verify {

/// A launch that the file's own host code makes.
struct HostLaunch {
    specs::Facts facts;
    Position origin;
    std::vector<specs::Text> underived;
};

/// The facts lie in three layers: the job's over the comments', and those over the host's.
struct PlannedLaunch {
    frontend::Source source; ///< Compiled only when the launch runs, if comments give it build options of its own.
    bool compiledApart = false;
    frontend::KernelInfo kernel;
    std::string label;
    specs::Facts comments;
    std::optional<HostLaunch> host;
    std::optional<InputError> error; ///< Bad input that concerns only this kernel.
};

/// The job's file as it is first compiled, to see which kernels it has.
frontend::Source baseSource(const Job& job, Sources& sources);

/// `sharesFile`: other jobs select other kernels of this file, so one compilation of all should serve them all.
/// Throws InputError.
std::vector<PlannedLaunch> plan(const Job& job, Sources& sources, bool sharesFile);

/// Which of the kernels of its own source the launch is for. Throws InputError if none.
std::size_t indexOf(const PlannedLaunch& launch, const frontend::Unit& unit);

} // namespace gridproof::verify
