// A guess at how far into each object a kernel reaches, from the ranges of its IDs and the guards around its accesses.
// Under `if (x < width && y < height)`, the index `y * width + x` is at most `(height - 1) * width + (width - 1)`, so
// the guess is `width * height` elements. It ignores wrapping and assumes that factors are not negative: it may be
// wrong either way, and only a trial makes it advice.
#pragma once

#include "verify/advice/formula.h"

namespace gridproof::verify {

/// The bytes in which an object's size is stated: its elements', or 1 for dynamic shared memory.
std::uint64_t unitOf(const ir::Kernel& kernel, ir::ObjectId object);

/// For each object, sizes in bytes that may hold every access, the likeliest first. Where it can, each is rounded up to
/// whole units.
std::map<ir::ObjectId, std::vector<Formula>> guessSizes(const ir::Kernel& kernel, const KnownValues& known);

} // namespace gridproof::verify
