// Bit logic. Masks, powers of two and disjoint fields become arithmetic; only true bit logic stays.
#include "solver/polynomial.h"

#include <bit>

namespace gridproof::solver {
namespace {

constexpr int mostFieldsInMask = 2;

Integer onesUpTo(Integer value) { return powerOfTwo(bitLength(value)) - 1; }

Integer lowestBit(Integer value) { return value & -value; }

/// The bits that may be set; -1 if the term may be negative.
Integer possibleBits(Term term, const Context* context) {
    const Range range = rangeOf(term, context);
    if (range.low < 0 || !range.hasHigh())
        return -1;
    const Integer all = onesUpTo(range.high);
    if (term.isConstant())
        return term->value;
    if (term.is(Kind::BitAnd))
        return all & possibleBits(term[0], context) & possibleBits(term[1], context);
    if (!term.is(Kind::Sum))
        return all;
    const Polynomial polynomial(term);
    const Integer aligned = all & -lowestBit(greatestCommonDivisor(polynomial.commonDivisor(), polynomial.constant));
    Integer bits = polynomial.constant;
    for (const auto& [monomial, coefficient] : polynomial.parts) {
        const Integer part = possibleBits(monomial, context);
        if (bits < 0 || part < 0 || coefficient != lowestBit(coefficient))
            return aligned;
        const Integer shifted = saturatingMultiply(part, coefficient);
        if (shifted == infinity || (bits & shifted) != 0)
            return aligned;
        bits |= shifted;
    }
    return bits & aligned;
}

Term internAnd(Term a, Term b) {
    if (b->id < a->id)
        std::swap(a, b);
    return a->pool->intern({.kind = Kind::BitAnd, .operands = {a, b}});
}

Term applyMask(Term value, Integer mask, const Context* context) {
    const Integer possible = possibleBits(value, context);
    if ((possible & mask) == 0)
        return value.constant(0);
    if ((possible & ~mask) == 0)
        return value;
    if (possible >= 0)
        mask &= onesUpTo(possible);
    int fields = 0;
    for (Integer rest = mask; rest > 0; rest &= rest + lowestBit(rest))
        ++fields;
    if (fields > mostFieldsInMask)
        return internAnd(value, value.constant(mask));
    Term result = value.constant(0);
    for (Integer rest = mask; rest != 0; rest &= rest + lowestBit(rest)) {
        const Integer start = lowestBit(rest), end = lowestBit(rest + start);
        const Term shifted = quotient(value, value.constant(start), context);
        result = result + (end == 0 ? shifted : modulo(shifted, value.constant(end / start), context)) * start;
    }
    return result;
}

bool isPowerOfTwo(Term term) {
    const Polynomial polynomial(term);
    if (polynomial.parts.size() != 1 || polynomial.constant != 0)
        return false;
    const auto& [monomial, coefficient] = polynomial.parts[0];
    return coefficient > 0 && coefficient == lowestBit(coefficient) &&
           std::ranges::all_of(factorsOf(monomial), [](Term atom) { return atom.is(Kind::Power); });
}

/// value & mask in arithmetic, if the mask has a form that allows it.
Term arithmeticAnd(Term value, Term mask, const Context* context) {
    if (mask.isConstant())
        return applyMask(value, mask->value, context);
    if (isPowerOfTwo(mask + 1))
        return modulo(value, mask + 1, context);
    if (isPowerOfTwo(mask))
        return modulo(quotient(value, mask, context), 2) * mask;
    if (isPowerOfTwo(-mask) || isPowerOfTwo(-mask - 1))
        return value - bitAnd(value, -mask - 1, context);
    if (mask.is(Kind::Choose) && mask[1].isConstant() && mask[2].isConstant())
        return choose(mask[0], bitAnd(value, mask[1], context), bitAnd(value, mask[2], context));
    return {};
}

/// a + b, less some copies of their common bits. The sum's form hides that it has no bit above theirs.
Term withBitsOf(Term a, Term b, const Context* context, Integer copies) {
    const Term common = bitAnd(a, b, context), result = a + b - common * copies;
    const Range both = a->range.join(b->range);
    if (both.low >= 0 && both.hasHigh() && (context == nullptr || common == bitAnd(a, b)))
        result->range = result->range.meet({0, onesUpTo(both.high)});
    return result;
}

} // namespace

Term power(Term exponent) {
    const Range range = exponent->range;
    if (range.isPoint() || range.high <= 0 || range.low >= 64)
        return exponent.constant(powerOfTwo(std::clamp<Integer>(range.low, 0, 64)));
    // 2^(e + c) is 2^c * 2^e, so that related powers share an atom.
    if (exponent.is(Kind::Sum) && exponent->value > 0 && range.low >= exponent->value && range.high <= 64)
        return power(exponent - exponent->value) * powerOfTwo(exponent->value);
    return exponent->pool->intern({.kind = Kind::Power, .operands = {exponent}});
}

Term bitAnd(Term a, Term b, const Context* context) {
    if (a.isConstant() && b.isConstant())
        return a.constant(a->value & b->value);
    if (a == b)
        return a;
    if (a.isConstant())
        std::swap(a, b);
    if (Range{0, 1}.contains(a->range) && Range{0, 1}.contains(b->range))
        return indicator((a > 0) & (b > 0));
    if (const Term result = arithmeticAnd(a, b, context))
        return result;
    if (const Term result = arithmeticAnd(b, a, context))
        return result;
    if ((possibleBits(a, context) & possibleBits(b, context)) == 0)
        return a.constant(0);
    return internAnd(a, b);
}

Term bitOr(Term a, Term b, const Context* context) { return withBitsOf(a, b, context, 1); }

Term bitXor(Term a, Term b, const Context* context) { return withBitsOf(a, b, context, 2); }

Term popcount(Term value) {
    if (value.isConstant())
        return value.constant(std::popcount(static_cast<std::uint64_t>(value->value)));
    return value->pool->intern({.kind = Kind::Popcount, .operands = {value}});
}

} // namespace gridproof::solver
