// How large the objects must be that have no declared size, or that the kernel overruns.
//
// All guesses go into one trial. A witness strikes out the guesses that it exceeds, and once the rest are proved, a
// trial with one element less tells "needs at least" from "is enough".
#pragma once

#include "verify/advice/trials.h"
#include "verify/explain/syntax.h"

namespace gridproof::verify {

std::map<ir::ObjectId, report::Advice> findSizes(Trials& trials, SourceTexts& sources);

} // namespace gridproof::verify
