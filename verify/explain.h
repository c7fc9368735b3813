// From a decision, which speaks of instructions and object numbers, to a result that a person can read.
#pragma once

#include "frontend/frontend.h"
#include "report/result.h"
#include "verify/decide.h"

#include <chrono>
#include <functional>

namespace gridproof::verify {

/// What was verified.
struct Subject {
    const frontend::Source& source;
    frontend::Unit& unit;
    std::size_t kernelIndex;
    const specs::LaunchSpec& spec;
    const ir::Kernel& kernel;
    const ir::Launch& launch;
    const CheckOptions& checks;
};

struct Extras {
    bool advice = true;       ///< Repairs, needed sizes and preconditions, each of which costs further verifications.
    bool reproducers = false; ///< Fills Finding::reproducer.
    /// Gets the result, complete but for its advice, before any advice is sought. A worker that hands this on keeps
    /// its verdict even if it is killed later.
    std::function<void(const report::Result&)> beforeAdvice;
};

report::Verdict verdictOf(const Decision& decision);

/// Fills all of the result but `launch`, `cached` and `notes`. No search for advice starts close to the deadline.
report::Result explain(const Subject& subject, const Decision& decision, const Extras& extras,
                       std::chrono::steady_clock::time_point deadline);

} // namespace gridproof::verify
