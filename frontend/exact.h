// Building ir::Expr: constants fold as they meet, and comparisons of floats become comparisons of their bits.
#pragma once

#include "ir/launch.h"

namespace gridproof::frontend::exact {

using ir::Expr;
using Kind = Expr::Kind;

Expr constant(Integer value);
Expr unknown(Kind kind, std::uint32_t index = 0);

/// Left unfolded where the value would not fit in Integer, or is undefined.
Expr apply(Kind kind, std::vector<Expr> operands);
Expr apply(Kind kind, Expr left, Expr right);

std::optional<Integer> valueOf(const Expr& expression);
bool contains(const Expr& expression, Kind kind);
std::size_t size(const Expr& expression);

/// C's `==`, `!=`, `<` or `<=` on two floats of `width` bits, NaN and the two zeros included.
Expr compareFloats(Kind comparison, const Expr& leftBits, const Expr& rightBits, unsigned width);

} // namespace gridproof::frontend::exact
