// Runs a witness on the kernel's SSA and watches for the defect. Nothing is reported that has not happened here.
#pragma once

#include "ir/launch.h"
#include "ir/witness.h"

namespace gridproof::replay {

struct Outcome {
    /// Every requested kind of defect that was seen, one for each kind and pair of source lines. One between the
    /// suspects comes first. Each is part of a legal run of a launch that satisfies every fact.
    std::vector<ir::Defect> defects;
    /// If there is none, why: "the run ended with no defect", "it depends on an unmodelled value at line 7".
    std::string obstacle;
    /// There is none, and a lock or a fence-and-flag handshake was seen that may order the suspects' accesses.
    bool orderedByHandshake = false;
};

enum class Effort {
    Witness, ///< The witness's own values, in a few schedules.
    Search,  ///< Then also other data and arguments, more schedules and more groups.
};

/// Deterministic, and bounded by a count of steps. The cost does not depend on the size of the launch or the buffers.
Outcome run(const ir::Kernel& kernel, const ir::Launch& launch, const CheckOptions& options, const ir::Witness& witness,
            Effort effort);

} // namespace gridproof::replay
