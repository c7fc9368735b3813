// What there is to verify, and the one call that verifies it.
#pragma once

#include "report/result.h"
#include "specs/facts.h"

#include <functional>

namespace gridproof::verify {

/// Values for a kernel's parameters by their order, as GPUVerify's flags give them. "*" skips one.
struct Positional {
    enum class Kind { ScalarBits, ArrayBytes };

    Kind kind = Kind::ScalarBits;
    specs::Text kernel;
    std::vector<specs::Text> values;
};

/// A source file with facts. It gives one result for each kernel that the facts select, each launch that the comments
/// or the host code give that kernel, and each combination of a sweep.
struct Job {
    std::string file;
    Language language = Language::OpenCl;
    std::string name;                ///< Starts Result::launch.
    specs::Facts facts;              ///< They override the comments. See specs::factsOf.
    std::optional<std::string> text; ///< Stands in for the file's contents.
    bool gpuVerifyDialect = false;
    std::vector<Positional> positional;
    std::optional<InputError> error; ///< Bad input that is already known, and is the job's one result.
};

/// The stages that print their output to standard error.
struct Dumps {
    bool spec = false, ssa = false, summaries = false, queries = false;

    bool any() const { return spec || ssa || summaries || queries; }
};

struct Shard {
    unsigned index = 0; ///< From 0.
    unsigned count = 1;
};

struct RunOptions {
    CheckOptions checks; ///< Where a job's facts do not set them.
    unsigned workers = 1;
    unsigned memoryMegabytes = 4096; ///< For each worker; 0 for no limit.
    std::string cacheFolder;         ///< Empty for no cache.
    Shard shard;
    /// Facts that also concern launches which this run leaves out. It is no error if they fit none of its own.
    specs::Facts factsOfOthers;
    Dumps dumps;
    bool advice = true;
    bool reproducers = false;
    /// `total` grows as files are compiled and their kernels become known.
    std::function<void(std::size_t done, std::size_t total)> progress;
};

/// Verifies in worker processes. The results are in the order of the jobs, and bad input is one of them.
std::vector<report::Result> runJobs(const std::vector<Job>& jobs, const RunOptions& options);

} // namespace gridproof::verify
