// Splits a launch on one of its unknowns. A size that is some power of two defeats the solver, but each of its dozen
// values is easy.
#pragma once

#include "encoder/encoding.h"

#include <set>

namespace gridproof::encoder {

/// Facts of which every launch satisfies one, about an unknown that these instructions depend on. None if no unknown
/// has few enough cases.
std::vector<ir::Fact> splitLaunch(const Encoding& encoding, const std::set<ir::SiteId>& sites, solver::Solver& solver);

} // namespace gridproof::encoder
