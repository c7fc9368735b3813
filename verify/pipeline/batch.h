// The jobs that share one file and its build options. One worker compiles the file, and forks again for each launch.
#pragma once

#include "verify/job.h"
#include "verify/pipeline/outcome.h"
#include "verify/pipeline/workers.h"

namespace gridproof::verify {

/// Everything that one call of runJobs works on.
struct Run {
    const std::vector<Job>& jobs; ///< With no sweeps left in their facts.
    const RunOptions& options;
    const Workers& workers;

    /// Shards take whole jobs in turn, or single launches if there are too few jobs for that.
    bool splitsJobs() const { return jobs.size() < options.shard.count; }

    bool owns(std::size_t job, std::size_t launch) const {
        return (job + (splitsJobs() ? launch : 0)) % options.shard.count == options.shard.index;
    }
};

/// Stands, at the stage Planned, for a job whose launches never became known.
Outcome wholeJobOutcome(const Job& job, std::size_t index);

/// Runs in a worker, and sends an encoded Outcome for each stage of each launch of the jobs with these indices.
void verifyBatch(const Run& run, const std::vector<std::size_t>& batch, const Channel& channel);

} // namespace gridproof::verify
