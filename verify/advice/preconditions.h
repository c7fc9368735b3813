// One simple fact about the launch that turns the defects into a proof.
//
// The candidates are the conditions that kernels usually take for granted. Only one that every witness so far breaks
// can help, so few come to trial. One that is proved must also leave the faulty line reachable: `n <= 0` mends nothing.
#pragma once

#include "verify/advice/trials.h"

namespace gridproof::verify {

std::optional<report::Advice> findPrecondition(Trials& trials);

} // namespace gridproof::verify
