// One term that can take the value of any of several, so that a single query speaks for many accesses.
//
//     {4*g + 4*n, 4*g + 8*n, 4*g + 12*n}   becomes   4*g + 4*n*j   for a new j in [1, 3]
#pragma once

#include "encoder/knowledge.h"

namespace gridproof::encoder {

Term hullOf(const Terms& values);

/// The conjuncts that all the conditions share.
Term commonPart(const Terms& conditions);

} // namespace gridproof::encoder
