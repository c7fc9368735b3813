// From one kernel and launch to a verdict: encode, solve, replay, and refine where replay disagrees.
#pragma once

#include "ir/launch.h"
#include "ir/witness.h"

#include <iosfwd>

namespace gridproof::verify {

/// Why a property is undecided.
struct Gap {
    enum class Cause { NoSize, Unmodelled, NotReproduced, Handshake, SolverLimit };

    Property property = Property::Race;
    Cause cause = Cause::Unmodelled;
    std::vector<ir::SiteId> sites; ///< One or two; none if it has no line.
    ir::ObjectId object = ir::none;
    std::string reason;
    std::optional<ir::Witness> candidate;
};

struct Decision {
    PerProperty<Status> status;
    std::vector<std::string> assumptions; ///< Of the model and the options, then the text of the launch's facts.
    std::vector<ir::Defect> defects;      ///< One for each kind and pair of source lines, in source order.
    std::vector<Gap> gaps;
    std::size_t work = 0; ///< A repeatable measure of the solving, roughly in tenths of a millisecond.
    double encodeSeconds = 0, solveSeconds = 0, replaySeconds = 0;
};

struct DecideOptions {
    /// Only the verdict matters: stop at the first defect or gap, and do not shrink witnesses.
    bool verdictOnly = false;
    std::ostream* summaries = nullptr; ///< `--dump summaries`
    std::ostream* queries = nullptr;   ///< `--dump queries`
};

/// Throws InputError if no launch satisfies the facts. The time-out is kept only between queries.
Decision decide(const ir::Kernel& kernel, const ir::Launch& launch, const CheckOptions& checks,
                const DecideOptions& options = {});

} // namespace gridproof::verify
