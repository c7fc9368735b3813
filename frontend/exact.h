// Building ir::Expr: constants fold as they meet, and comparisons of floats become comparisons of their bits.
#pragma once

#include "ir/launch.h"

namespace gridproof::frontend::exact {

using ir::Expr;
using Kind = Expr::Kind;

/// The binary operators of C. `a > b` is Lt, swapped.
struct Operator {
    std::string_view spelling;
    unsigned precedence;
    Kind kind;
    bool swapped = false;
};

inline constexpr Operator operators[] = {
    {"||", 1, Kind::Or},    {"&&", 2, Kind::And},     {"|", 3, Kind::BitOr},     {"^", 4, Kind::BitXor},
    {"&", 5, Kind::BitAnd}, {"==", 6, Kind::Eq},      {"!=", 6, Kind::Ne},       {"<", 7, Kind::Lt},
    {"<=", 7, Kind::Le},    {">", 7, Kind::Lt, true}, {">=", 7, Kind::Le, true}, {"<<", 8, Kind::Shl},
    {">>", 8, Kind::Shr},   {"+", 9, Kind::Add},      {"-", 9, Kind::Sub},       {"*", 10, Kind::Mul},
    {"/", 10, Kind::Div},   {"%", 10, Kind::Rem},
};

Expr constant(Integer value);
Expr unknown(Kind kind, std::uint32_t index = 0);

/// Left unfolded where the value would not fit in Integer, or is undefined.
Expr apply(Kind kind, std::vector<Expr> operands);
Expr apply(Kind kind, Expr left, Expr right);

Expr smaller(const Expr& a, const Expr& b);
Expr larger(const Expr& a, const Expr& b);

/// The four operations and the comparisons, which give 0 or 1.
std::optional<double> applyToReals(Kind kind, double a, double b);

/// Whether its operator gives 0 or 1.
bool isCondition(const Expr& expression);
bool mayBeUndefined(const Expr& expression);
std::optional<Integer> valueOf(const Expr& expression);
bool contains(const Expr& expression, Kind kind);
std::size_t size(const Expr& expression);

/// C's `==`, `!=`, `<` or `<=` on two floats of `width` bits, NaN and the two zeros included.
Expr compareFloats(Kind comparison, const Expr& leftBits, const Expr& rightBits, unsigned width);

} // namespace gridproof::frontend::exact
