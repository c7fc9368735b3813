// Facts that stand for several cases: a sweep, and buffers that are the same or disjoint.
#pragma once

#include "specs/facts.h"

namespace gridproof::specs {

inline constexpr std::size_t mostSweepCombinations = 1024;
inline constexpr std::size_t mostMayAliasPairs = 6;

struct Case {
    std::string label; ///< "TILE=16 T=float", or "in is out". Empty where there is nothing to tell.
    Facts facts;
};

/// One for each combination, with a `define` in the place of each `sweep`. The first sweep varies slowest.
/// Throws InputError past the limit.
std::vector<Case> sweepCases(const Facts& facts);

/// One for each choice of the `may-alias` pairs that are one buffer, with `alias` clauses in their place. In the first,
/// none is. Throws InputError past the limit.
std::vector<Case> aliasCases(const Facts& facts);

/// Both, with a space between them if neither is empty.
std::string joinLabels(const std::string& first, const std::string& second);

} // namespace gridproof::specs
