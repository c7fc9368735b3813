// Gives names to values that were given by the order of a kernel's parameters.
#pragma once

#include "ir/kernel.h"
#include "verify/job.h"

namespace gridproof::verify {

/// The facts that those of `lists` which are for this kernel stand for. Throws InputError if their lengths are wrong.
specs::Facts positionalFacts(const std::vector<Positional>& lists, const ir::Kernel& kernel);

} // namespace gridproof::verify
