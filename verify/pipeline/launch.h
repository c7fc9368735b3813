// One launch from its facts to its result: lower, resolve, decide, explain.
#pragma once

#include "verify/pipeline/outcome.h"
#include "verify/pipeline/plan.h"
#include "verify/pipeline/workers.h"

namespace gridproof::verify {

struct LaunchTask {
    const Job& job;
    const PlannedLaunch& planned;
    Outcome outcome; ///< At the stage Planned.
    /// No other launch could take a fact that this one cannot, so such a fact is an error at once.
    bool isOnlyLaunch = false;
};

/// The time that compiling a file may take. A short time-out is meant for the solver, and does not cut this short.
double compileSeconds(const CheckOptions& checks);

/// Runs in a worker. Sends the provisional outcome, and gives the final one.
Outcome verifyLaunch(const LaunchTask& task, Sources& sources, const RunOptions& options, const Channel& channel);

} // namespace gridproof::verify
