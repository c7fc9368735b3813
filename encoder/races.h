// The two-thread encoding of data races.
//
// Two work-items race if each makes an access, the bytes overlap, one writes, and nothing orders them. In different
// groups only a grid barrier can. In one group they are unordered exactly when their barrier clocks agree:
//
//     guard(a) && guard'(b) && overlap(offset(a), offset'(b)) && ids != ids' && clock(a) == clock'(b)
//
// Rather than ask this of every pair, it is asked of the hulls of two sets of accesses, and a set is halved only where
// that fails. Sorted by interval and offset, most blocks of pairs go at once.
#pragma once

#include "encoder/encoding.h"

namespace gridproof::encoder {

void findRaces(Encoding& encoding, solver::Solver& solver, const Discharge& discharge);

} // namespace gridproof::encoder
