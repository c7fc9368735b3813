// Guesses the formulas behind the numbers of a kernel's launches. From
//
//     n = 1000, global 1024, out 1000 elements        n = 70, global 128, out 70 elements
//
// it offers `global = (n + 63) / 64 * 64` and `out = n` for all n, since a defect often hides at a size that was not
// run. A formula fits every launch exactly, and is the simplest in a fixed list that does.
#pragma once

#include "specs/launch_spec.h"

namespace gridproof::capture {

/// One symbolic launch for each set of launches that differ only in their numbers and fit a pattern.
std::vector<specs::LaunchSpec> guessLaunches(const std::vector<specs::LaunchSpec>& launches);

} // namespace gridproof::capture
