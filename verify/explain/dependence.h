// What values are computed from. It steers wording and the search for advice; no proof rests on it.
#pragma once

#include "ir/witness.h"

#include <set>

namespace gridproof::verify {

struct Inputs {
    std::set<std::uint32_t> scalars;
    std::set<ir::ObjectId> objects; ///< That a value is loaded from.
    std::set<ir::Query> queries;
    bool variesInGroup = false;
};

/// Follows operands, and so also the addresses of loads.
Inputs inputsOf(const ir::Kernel& kernel, std::vector<ir::ValueId> values);

/// The inputs of an access's address.
Inputs addressInputs(const ir::Kernel& kernel, ir::ValueId access);

/// The inputs of the defect's addresses, and of every branch.
Inputs inputsOf(const ir::Kernel& kernel, const ir::Defect& defect);

ir::BlockId blockOf(const ir::Kernel& kernel, ir::ValueId instruction);

/// The branch that sends some work-items of a group to `barrier` and others past it.
struct Parting {
    ir::BlockId block = ir::none;
    bool leavesLoop = false; ///< One that holds the barrier.
};

std::optional<Parting> partingBefore(const ir::Kernel& kernel, ir::ValueId barrier);

} // namespace gridproof::verify
