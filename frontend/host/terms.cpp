#include "frontend/host/terms.h"

#include "support/saturation.h"

#include <fmt/format.h>

#include <algorithm>

namespace gridproof::frontend::host {
namespace {

template <typename Operation>
Range corners(Range a, Range b, Operation operation) {
    const auto [low, high] = std::minmax(
        {operation(a.low, b.low), operation(a.low, b.high), operation(a.high, b.low), operation(a.high, b.high)});
    return {low, high};
}

Integer largest(Range range) { return std::max(magnitude(range.low), magnitude(range.high)); }

/// The least power of two above every magnitude.
Integer bitsAbove(Range a, Range b) {
    Integer bound = 1;
    while (bound <= std::max(largest(a), largest(b)))
        bound *= 2;
    return bound;
}

Range scales(Range counts) {
    return {powerOfTwo(std::clamp<Integer>(counts.low, 0, 64)), powerOfTwo(std::clamp<Integer>(counts.high, 0, 64))};
}

Range decided(bool always, bool never) { return {always ? 1 : 0, never ? 0 : 1}; }

bool isMask(const Expr& term) {
    return term.kind == Kind::BitAnd && valueOf(term.operands[1]).value_or(0) > 0 &&
           (term.operands[1].value & (term.operands[1].value + 1)) == 0;
}

Expr withoutCancelled(Expr term) {
    // (x + a) - b is what is left of a signed wrap, and of `(n + size - 1) / size`.
    if (term.kind != Kind::Sub || !valueOf(term.operands[1]) || term.operands[0].kind != Kind::Add ||
        !valueOf(term.operands[0].operands[1]))
        return term;
    const Integer rest = term.operands[0].operands[1].value - term.operands[1].value;
    return apply(rest < 0 ? Kind::Sub : Kind::Add, term.operands[0].operands[0], constant(magnitude(rest)));
}

std::string printed(const Expr& term, const std::vector<std::string>& names, unsigned lowest) {
    const auto operand = [&](std::size_t i, unsigned precedence) {
        return printed(term.operands[i], names, precedence);
    };
    if (term.kind == Kind::Let)
        return names[term.index];
    if (term.kind == Kind::Constant && magnitude(term.value) >= powerOfTwo(64))
        return fmt::format("({} * (1 << 64) + {})", printed(constant(term.value >> 64), names, 0),
                           toString(floorModulo(term.value, powerOfTwo(64))));
    if (term.kind == Kind::Constant)
        return toString(term.value);
    if (term.kind == Kind::Not)
        return "!(" + operand(0, 0) + ")";
    if (term.kind == Kind::Select)
        return fmt::format("({} ? {} : {})", operand(0, 1), operand(1, 1), operand(2, 1));

    // `0 < n` reads better as `n > 0`.
    const bool swap = (term.kind == Kind::Lt || term.kind == Kind::Le) && valueOf(term.operands[0]);
    const Operator& row = *std::ranges::find_if(
        operators, [&](const Operator& candidate) { return candidate.kind == term.kind && candidate.swapped == swap; });
    const bool isBitwise = term.kind >= Kind::Shl && term.kind <= Kind::BitXor;
    const unsigned left = isBitwise ? 11 : row.precedence + (isCondition(term) && term.kind < Kind::Not ? 1 : 0);
    const std::string text = fmt::format("{} {} {}", operand(swap ? 1 : 0, left), row.spelling,
                                         operand(swap ? 0 : 1, std::max(left, row.precedence + 1)));
    return row.precedence < lowest ? "(" + text + ")" : text;
}

} // namespace

Range rangeOfType(unsigned width, bool isSigned) {
    return isSigned ? Range{-powerOfTwo(width - 1), powerOfTwo(width - 1) - 1} : Range{0, powerOfTwo(width) - 1};
}

Range rangeOf(const Expr& term, const Ranges& ranges) {
    if (term.kind == Kind::Constant)
        return {term.value, term.value};
    if (term.kind == Kind::Let)
        return ranges[term.index];
    const Range a = rangeOf(term.operands[term.kind == Kind::Select ? 1 : 0], ranges);
    const Range b = term.kind == Kind::Not ? a : rangeOf(term.operands.back(), ranges);
    const bool areApart = a.high < b.low || b.high < a.low;
    switch (term.kind) {
    case Kind::Add: return {a.low + b.low, a.high + b.high};
    case Kind::Sub: return {a.low - b.high, a.high - b.low};
    // Only a product of 64-bit values saturates, and it is wrapped at once.
    case Kind::Mul: return corners(a, b, saturatingProduct);
    case Kind::Shl: return corners(a, scales(b), saturatingProduct);
    case Kind::Shr: return corners(a, scales(b), floorDivide);
    case Kind::Div:
        if (b.low < 0 || b.high == 0)
            return {-largest(a), largest(a)};
        return corners(a, {std::max<Integer>(b.low, 1), b.high}, std::divides());
    case Kind::Rem: {
        const Integer bound = std::min(largest(a), std::max<Integer>(largest(b) - 1, 0));
        return {a.low < 0 ? -bound : 0, a.high > 0 ? bound : 0};
    }
    case Kind::BitAnd:
        if (const Integer period = b.low + 1;
            isMask(term) && largest(a) < huge && floorDivide(a.low, period) == floorDivide(a.high, period))
            return {floorModulo(a.low, period), floorModulo(a.high, period)};
        if (a.low >= 0 || b.low >= 0)
            return {0, std::min(a.low >= 0 ? a.high : huge, b.low >= 0 ? b.high : huge)};
        [[fallthrough]];
    case Kind::BitOr:
    case Kind::BitXor: return {a.low >= 0 && b.low >= 0 ? 0 : -bitsAbove(a, b), bitsAbove(a, b) - 1};
    case Kind::Select: return {std::min(a.low, b.low), std::max(a.high, b.high)};
    case Kind::Lt: return decided(a.high < b.low, a.low >= b.high);
    case Kind::Le: return decided(a.high <= b.low, a.low > b.high);
    case Kind::Eq: return decided(false, areApart);
    case Kind::Ne: return decided(areApart, false);
    default: return {0, 1};
    }
}

Expr wrapped(Expr term, unsigned width, bool isSigned, const Ranges& ranges) {
    const Range type = rangeOfType(width, isSigned), range = rangeOf(term, ranges);
    if (type.low <= range.low && range.high <= type.high)
        return term;
    // Only the low bits matter, so an earlier wrap to at least as many is of no account.
    if (const Expr& mask = term.kind == Kind::Sub ? term.operands[0] : term;
        &unwrapped(term) != &term && mask.operands[1].value >= type.high - type.low)
        return wrapped(unwrapped(term), width, isSigned, ranges);
    const Expr bias = constant(-type.low);
    return apply(Kind::Sub,
                 apply(Kind::BitAnd, apply(Kind::Add, std::move(term), bias), constant(type.high - type.low)), bias);
}

const Expr& unwrapped(const Expr& term) {
    if (isMask(term))
        return term.operands[0];
    const Expr* biased =
        term.kind == Kind::Sub && isMask(term.operands[0]) ? &term.operands[0].operands.front() : nullptr;
    return biased != nullptr && biased->kind == Kind::Add && same(biased->operands[1], term.operands[1])
               ? biased->operands[0]
               : term;
}

Expr simplified(const Expr& term, const Ranges& ranges) {
    Expr result = term;
    if (!term.operands.empty()) {
        std::vector<Expr> operands;
        operands.reserve(term.operands.size());
        for (const Expr& operand : term.operands)
            operands.push_back(simplified(operand, ranges));
        result = withoutCancelled(apply(term.kind, std::move(operands)));
    }
    if (isMask(result))
        if (const Range range = rangeOf(result.operands[0], ranges);
            range.low >= 0 && range.high <= result.operands[1].value)
            return result.operands[0];
    const Range range = rangeOf(result, ranges);
    return range.low == range.high && magnitude(range.low) < huge ? constant(range.low) : result;
}

Expr truthOf(Expr term) { return isCondition(term) ? term : apply(Kind::Ne, std::move(term), constant(0)); }

Expr negationOf(Expr term) {
    std::vector<Expr>& operands = term.operands;
    switch (term.kind) {
    case Kind::Not: return truthOf(operands[0]);
    case Kind::Eq: return apply(Kind::Ne, std::move(operands));
    case Kind::Ne: return apply(Kind::Eq, std::move(operands));
    case Kind::Lt: return apply(Kind::Le, operands[1], operands[0]);
    case Kind::Le: return apply(Kind::Lt, operands[1], operands[0]);
    case Kind::And: return apply(Kind::Or, negationOf(operands[0]), negationOf(operands[1]));
    case Kind::Or: return apply(Kind::And, negationOf(operands[0]), negationOf(operands[1]));
    default: return apply(Kind::Eq, std::move(term), constant(0));
    }
}

void narrow(const Expr& comparison, Ranges& ranges) {
    if (comparison.kind != Kind::Lt && comparison.kind != Kind::Le && comparison.kind != Kind::Eq)
        return;
    const auto order = [&](const Expr& lower, const Expr& upper) {
        const Integer gap = comparison.kind == Kind::Lt ? 1 : 0;
        const Range below = rangeOf(lower, ranges), above = rangeOf(upper, ranges);
        if (below.low + gap > above.high)
            return;
        if (lower.kind == Kind::Let)
            ranges[lower.index].high = std::min(below.high, above.high - gap);
        if (upper.kind == Kind::Let)
            ranges[upper.index].low = std::max(above.low, below.low + gap);
    };
    order(comparison.operands[0], comparison.operands[1]);
    if (comparison.kind == Kind::Eq)
        order(comparison.operands[1], comparison.operands[0]);
}

Range whereWithin(const Expr& term, Range wanted, std::uint32_t symbol, Ranges ranges) {
    // Halves that ranges rule out are peeled from one end. The budget only stops the peeling early.
    const auto firstPossible = [&](Range whole, bool fromBelow) {
        std::vector<Range> pending{whole};
        for (unsigned budget = 400; !pending.empty(); --budget) {
            const Range part = ranges[symbol] = pending.back();
            pending.pop_back();
            if (const Range values = rangeOf(term, ranges); values.high < wanted.low || wanted.high < values.low)
                if (budget != 0)
                    continue;
            if (part.low == part.high || budget == 0)
                return fromBelow ? part.low : part.high;
            const Integer middle = floorDivide(part.low + part.high, 2);
            const Range lower{part.low, middle}, upper{middle + 1, part.high};
            pending.insert(pending.end(), {fromBelow ? upper : lower, fromBelow ? lower : upper});
        }
        return fromBelow ? whole.low : whole.high;
    };
    const Range whole = ranges[symbol];
    const Integer low = firstPossible(whole, true);
    return {low, firstPossible({low, whole.high}, false)};
}

bool same(const Expr& first, const Expr& second) {
    return first.kind == second.kind && first.value == second.value && first.index == second.index &&
           std::ranges::equal(first.operands, second.operands, same);
}

void addSymbols(const Expr& term, std::set<std::uint32_t>& symbols) {
    if (term.kind == Kind::Let)
        symbols.insert(term.index);
    for (const Expr& operand : term.operands)
        addSymbols(operand, symbols);
}

std::string print(const Expr& term, const std::vector<std::string>& names) { return printed(term, names, 0); }

} // namespace gridproof::frontend::host
