#include "frontend/exact.h"

#include "ir/evaluate.h"

#include <algorithm>
#include <limits>

namespace gridproof::frontend::exact {
namespace {

std::optional<Integer> fold(Kind kind, Integer a, Integer b) {
    // Below this, no sum or product overflows.
    const bool isSmall = magnitude(a) < powerOfTwo(126) && magnitude(b) < powerOfTwo(126);
    const auto product = [](Integer x, Integer y) {
        return x == 0 || magnitude(y) < powerOfTwo(126) / magnitude(x) ? std::optional(x * y) : std::nullopt;
    };
    const bool isShift = b >= 0 && b <= 64;
    if (!isSmall)
        return std::nullopt;
    switch (kind) {
    case Kind::Add: return a + b;
    case Kind::Sub: return a - b;
    case Kind::Mul: return product(a, b);
    case Kind::Div: return b != 0 ? std::optional(a / b) : std::nullopt;
    case Kind::Rem: return b != 0 ? std::optional(a % b) : std::nullopt;
    case Kind::Shl: return isShift ? product(a, powerOfTwo(b)) : std::nullopt;
    case Kind::Shr: return isShift ? std::optional(a >> b) : std::nullopt;
    case Kind::BitAnd: return a & b;
    case Kind::BitOr: return a | b;
    case Kind::BitXor: return a ^ b;
    case Kind::Eq: return a == b;
    case Kind::Ne: return a != b;
    case Kind::Lt: return a < b;
    case Kind::Le: return a <= b;
    case Kind::Not: return a == 0;
    case Kind::And: return a != 0 && b != 0;
    case Kind::Or: return a != 0 || b != 0;
    default: return std::nullopt;
    }
}

} // namespace

Expr constant(Integer value) { return {.value = value}; }

Expr unknown(Kind kind, std::uint32_t index) { return {.kind = kind, .index = index}; }

std::optional<Integer> valueOf(const Expr& expression) {
    return expression.kind == Kind::Constant ? std::optional(expression.value) : std::nullopt;
}

Expr apply(Kind kind, std::vector<Expr> operands) {
    const std::optional<Integer> first = valueOf(operands.front());
    const std::optional<Integer> last = valueOf(operands.back());
    if (kind == Kind::Select && first)
        return std::move(operands[*first != 0 ? 1 : 2]);
    if (first && last)
        if (const std::optional<Integer> value = fold(kind, *first, *last))
            return constant(*value);
    if ((kind == Kind::Mul && first == 1) || (kind == Kind::Add && first == 0))
        return std::move(operands.back());
    if (((kind == Kind::Mul || kind == Kind::Div) && last == 1) ||
        ((kind == Kind::Add || kind == Kind::Sub) && last == 0))
        return std::move(operands.front());
    if ((kind == Kind::And || kind == Kind::Or) && (first || last)) {
        // The second operand settles it only if the first is defined everywhere, as a comparison of unknowns is.
        const bool settles = (first.value_or(last.value_or(0)) != 0) == (kind == Kind::Or);
        Expr& other = first ? operands.back() : operands.front();
        if (settles && (first || !mayBeUndefined(other)))
            return constant(kind == Kind::Or);
        if (!settles && isCondition(other))
            return std::move(other);
    }
    return {.kind = kind, .operands = std::move(operands)};
}

Expr apply(Kind kind, Expr left, Expr right) {
    std::vector<Expr> operands;
    operands.push_back(std::move(left));
    operands.push_back(std::move(right));
    return apply(kind, std::move(operands));
}

Expr smaller(const Expr& a, const Expr& b) { return apply(Kind::Select, {apply(Kind::Le, a, b), a, b}); }
Expr larger(const Expr& a, const Expr& b) { return apply(Kind::Select, {apply(Kind::Le, a, b), b, a}); }

std::optional<double> applyToReals(Kind kind, double a, double b) {
    switch (kind) {
    case Kind::Add: return a + b;
    case Kind::Sub: return a - b;
    case Kind::Mul: return a * b;
    case Kind::Div: return a / b;
    case Kind::Eq: return a == b;
    case Kind::Ne: return a != b;
    case Kind::Lt: return a < b;
    case Kind::Le: return a <= b;
    default: return std::nullopt;
    }
}

bool isCondition(const Expr& expression) { return expression.kind >= Kind::Eq && expression.kind <= Kind::Or; }

bool mayBeUndefined(const Expr& expression) {
    const bool divides = expression.kind == Kind::Div || expression.kind == Kind::Rem;
    if (divides || expression.kind == Kind::Shl || expression.kind == Kind::Shr)
        if (!fold(expression.kind, 1, valueOf(expression.operands[1]).value_or(divides ? 0 : -1)))
            return true;
    return expression.kind == Kind::Element || std::ranges::any_of(expression.operands, mayBeUndefined);
}

bool contains(const Expr& expression, Kind kind) {
    return expression.kind == kind ||
           std::ranges::any_of(expression.operands, [&](const Expr& operand) { return contains(operand, kind); });
}

std::size_t size(const Expr& expression) {
    std::size_t total = 1;
    for (const Expr& operand : expression.operands)
        total += size(operand);
    return total;
}

Expr compareFloats(Kind comparison, const Expr& leftBits, const Expr& rightBits, unsigned width) {
    if (comparison == Kind::Ne)
        return apply(Kind::Not, {compareFloats(Kind::Eq, leftBits, rightBits, width)});
    const Integer sign = powerOfTwo(width - 1);
    const Integer infinity = ir::floatBits(std::numeric_limits<double>::infinity(), width);
    if (const std::optional<Integer> bits = valueOf(rightBits))
        if (comparison == Kind::Eq && *bits % sign != 0 && *bits % sign <= infinity)
            return apply(Kind::Eq, leftBits, rightBits);

    // Ranks are ordered as the floats are, and a NaN's lies beyond those of the infinities.
    const auto rank = [&](const Expr& bits) {
        return apply(Kind::Select,
                     {apply(Kind::Lt, bits, constant(sign)), bits, apply(Kind::Sub, constant(sign), bits)});
    };
    const Expr left = rank(leftBits), right = rank(rightBits);
    return apply(
        Kind::And, apply(comparison, left, right),
        apply(Kind::And, apply(Kind::Le, constant(-infinity), left), apply(Kind::Le, right, constant(infinity))));
}

} // namespace gridproof::frontend::exact
