// Checks the facts of a launch on concrete values, without visiting every element that `_` stands for.
//
// Over a range of `_`, each expression is bounded by a band around a straight line. Where a buffer's contents are one
// straight piece, so is `row[_ + 1] - row[_]`, and the band settles the whole range at once. A range that it does not
// settle is halved, and at a single value the arithmetic is exact.
#pragma once

#include "replay/start.h"

namespace gridproof::replay {

/// Nothing where it divides by zero, shifts too far or needs over 128 bits. `_` is 0.
std::optional<Integer> valueOf(const ir::Expr& expression, const ir::Kernel& kernel, const Start& start);

/// True only if the condition holds for each `_`. Each range that it looks at costs one of `allowance`.
bool holds(const ir::Expr& condition, const ir::Kernel& kernel, const Start& start, std::int64_t& allowance);

/// The parts of an expression that have this kind.
std::vector<const ir::Expr*> partsOf(const ir::Expr& expression, ir::Expr::Kind kind);

} // namespace gridproof::replay
