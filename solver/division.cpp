// Quotients, remainders and wrapping, each reduced as far as coefficients and ranges allow.
#include "solver/context.h"
#include "solver/polynomial.h"

namespace gridproof::solver {
namespace {

/// value = divisor * whole + rest, for whatever monomials of `value` are plainly multiples of the divisor.
Digits extractMultiples(Term value, Term divisor) {
    if (divisor.isConstant())
        return splitAt(value, divisor->value);
    const Polynomial parts(divisor);
    if (parts.parts.size() == 1 && parts.constant == 0) {
        Term cofactor = value;
        for (const Term atom : factorsOf(parts.parts[0].monomial))
            cofactor = factorOut(cofactor, atom).cofactor;
        const Integer scale = parts.parts[0].coefficient;
        if (scale > 0) {
            const auto [high, low] = splitAt(cofactor, scale);
            const Term whole = high + constantOf(low) / scale;
            return {whole, value - whole * divisor};
        }
    }
    return {value.constant(0), value};
}

/// The quotient, if the ranges leave only one. The divisor is positive.
std::optional<Integer> knownQuotient(Term value, Term divisor, const Context* context) {
    const Range quotients = rangeOf(value, context).quotient(rangeOf(divisor, context));
    if (quotients.isPoint())
        return quotients.low;
    if (!divisor.isConstant() && quotients.low >= 0 && rangeOf(value - divisor, context).high < 0)
        return 0;
    return std::nullopt;
}

/// value = radix * high + low with 0 <= low < radix, for a radix that divides the divisor.
std::optional<std::pair<Digits, Integer>> lowDigit(Term value, Integer divisor, const Context* context) {
    for (const Integer candidate : radicesOf(value)) {
        const Integer radix = greatestCommonDivisor(candidate, divisor);
        if (radix == 1 || radix == divisor)
            continue;
        const auto [high, low] = splitAt(value, radix);
        if (const auto carry = knownQuotient(low, value.constant(radix), context))
            return std::pair(Digits{high + *carry, low - *carry * radix}, radix);
    }
    return std::nullopt;
}

/// divisor = core * scale
std::pair<Term, Integer> constantFactor(Term divisor) {
    const Polynomial parts(divisor);
    const Integer scale = greatestCommonDivisor(parts.commonDivisor(), parts.constant);
    return {splitAt(divisor, scale).high + parts.constant / scale, scale};
}

bool isSymbolicRadix(Term divisor) { return !divisor.isConstant() && !divisor.is(Kind::Sum) && divisor->range.low > 0; }

/// multiple / divisor, if both are positive products and that leaves one.
Term radixAbove(Term multiple, Term divisor) {
    if (!isSymbolicRadix(multiple) || !isSymbolicRadix(divisor))
        return {};
    for (const Term atom : factorsOf(divisor))
        multiple = factorOut(multiple, atom).cofactor;
    return multiple.isConstant() ? Term() : multiple;
}

bool isConstantChoice(Term value) {
    return value.is(Kind::Choose) && value[1].isConstant() && (value[2].isConstant() || isConstantChoice(value[2]));
}

/// Whether to divide -1 - value instead, so that a division and its mirror image share one atom.
bool isMirrored(Term value) { return value.is(Kind::Sum) && value->coefficients[0] < 0; }

Term constantQuotient(Term value, Integer divisor, const Context* context) {
    if (isMirrored(value))
        return -quotient(-value - 1, value.constant(divisor), context) - 1;
    const Integer carry = floorDivide(constantOf(value), divisor);
    const Term rest = value - carry * divisor;
    if (const auto digit = lowDigit(rest, divisor, context))
        return quotient(digit->first.high, value.constant(divisor / digit->second), context) + carry;
    if (rest.is(Kind::Quotient) && rest[1].isConstant() && rest[1]->value < powerOfTwo(60))
        return quotient(rest[0], rest[1] * divisor, context) + carry;
    if (rest.is(Kind::Modulo) && rest->value == 0 && rest[1].isConstant() && rest[1]->value % divisor == 0)
        return modulo(quotient(rest[0], value.constant(divisor), context), value.constant(rest[1]->value / divisor),
                      context) +
               carry;
    return value->pool->intern({.kind = Kind::Quotient, .operands = {rest, value.constant(divisor)}}) + carry;
}

Term constantModulo(Term value, Integer divisor, Integer low, const Context* context) {
    const Term modulus = value.constant(divisor);
    Term reduced = congruent(value, divisor);
    for (const Term form : {reduced, value}) {
        if (const auto periods = knownQuotient(form - low, modulus, context))
            return form - checkedMultiply(*periods, divisor);
        if (reduced == value)
            break;
    }
    if (isConstantChoice(reduced))
        return choose(reduced[0], modulo(reduced[1], modulus, context, low), modulo(reduced[2], modulus, context, low));
    // A remainder keeps the operand that the quotient of the same division has, so that the two can be matched.
    if (divisor < powerOfTwo(32) && low == 0 && reduced->size >= splitAt(value, divisor).low->size) {
        reduced = splitAt(value, divisor).low;
        if (isMirrored(reduced))
            return -modulo(-reduced - 1, modulus, context) + (divisor - 1);
        reduced = reduced - floorDivide(constantOf(reduced), divisor) * divisor;
    }
    // A scale may move out of a wrap, but to move a digit out would hide an expression that is likely not to wrap.
    if (const auto digit = lowDigit(reduced, divisor, context); digit && low % digit->second == 0) {
        const auto& [digits, radix] = *digit;
        if (divisor < powerOfTwo(32) || digits.low.isConstant())
            return modulo(digits.high, value.constant(divisor / radix), context, low / radix) * radix + digits.low;
    }
    return value->pool->intern({.kind = Kind::Modulo, .value = low, .operands = {reduced, modulus}});
}

Term signOf(Term value, const Context* context) {
    const Range range = rangeOf(value, context);
    return range.low >= 0 || range.high < 0 ? value->pool->truth(range.low >= 0) : nonNegative(value);
}

/// Applies an operation on magnitudes, and gives the result the sign that `value` has.
template <typename Operation>
Term bySign(Term value, const Context* context, const Operation& operation) {
    const Term positive = signOf(value, context);
    if (positive.is(Kind::Truth))
        return positive.isTrue() ? operation(value) : -operation(-value);
    return choose(positive, operation(value), -operation(-value));
}

} // namespace

Term congruent(Term value, Integer modulus) {
    const auto reduce = [modulus](Integer number) {
        if (2 * magnitude(number) < modulus)
            return number;
        const Integer residue = floorModulo(number, modulus);
        return 2 * residue > modulus ? residue - modulus : residue;
    };
    const Polynomial whole(value);
    Polynomial result;
    result.constant = whole.constant;
    for (const auto& [monomial, coefficient] : whole.parts) {
        const auto isRedundant = [&, scale = coefficient](Term atom) {
            return atom.is(Kind::Modulo) && atom[1].isConstant() &&
                   atom[1]->value % (modulus / greatestCommonDivisor(scale, modulus)) == 0;
        };
        const auto factors = factorsOf(monomial);
        if (const auto inner = std::ranges::find_if(factors, isRedundant); inner != factors.end() && value->size < 500)
            result.add(congruent(factorOut(monomial, *inner).cofactor * (*inner)[0] * reduce(coefficient), modulus), 1);
        else
            result.add(monomial, coefficient);
    }
    result.constant = reduce(result.constant);
    for (auto& part : result.parts)
        part.coefficient = reduce(part.coefficient);
    std::erase_if(result.parts, [](const auto& part) { return part.coefficient == 0; });
    return result.toTerm(*value->pool);
}

Term quotient(Term value, Term divisor, const Context* context) {
    const Range divisors = rangeOf(divisor, context);
    if (divisors.high <= 0)
        return value.constant(0);
    if (divisors.isPoint())
        divisor = value.constant(divisors.low);
    if (divisor.isConstant(1))
        return value;
    if (divisors.low <= 0)
        return value->pool->intern({.kind = Kind::Quotient, .operands = {value, divisor}});
    if (isConstantChoice(divisor))
        return choose(divisor[0], quotient(value, divisor[1], context), quotient(value, divisor[2], context));
    if (const auto known = knownQuotient(value, divisor, context))
        return value.constant(*known);
    const auto [whole, rest] = extractMultiples(value, divisor);
    if (const auto known = knownQuotient(rest, divisor, context))
        return whole + *known;
    if (divisor.isConstant())
        return whole + constantQuotient(rest, divisor->value, context);
    // Digits of a mixed radix have one form, however the source takes them apart.
    if (rest.is(Kind::Quotient) && isSymbolicRadix(rest[1]) && isSymbolicRadix(divisor))
        return whole + quotient(rest[0], rest[1] * divisor, context);
    if (const Term above = rest.is(Kind::Modulo) ? radixAbove(rest[1], divisor) : Term())
        return whole + modulo(quotient(rest[0], divisor, context), above, context);
    if (const auto [core, scale] = constantFactor(divisor); scale > 1)
        return whole + quotient(quotient(rest, value.constant(scale), context), core, context);
    return whole + value->pool->intern({.kind = Kind::Quotient, .operands = {rest, divisor}});
}

Term modulo(Term value, Term divisor, const Context* context, Integer low) {
    const Range divisors = rangeOf(divisor, context);
    if (divisors.high <= 0)
        return value;
    if (divisors.isPoint())
        return constantModulo(value, divisors.low, low, context);
    if (divisors.low > 0) {
        if (isConstantChoice(divisor))
            return choose(divisor[0], modulo(value, divisor[1], context), modulo(value, divisor[2], context));
        if (const auto known = knownQuotient(value, divisor, context))
            return value - divisor * *known;
        value = extractMultiples(value, divisor).low;
        if (const auto known = knownQuotient(value, divisor, context))
            return value - divisor * *known;
        if (value.is(Kind::Modulo) && radixAbove(value[1], divisor))
            return modulo(value[0], divisor, context);
        if (const auto [core, scale] = constantFactor(divisor); scale > 1) {
            const Term unit = value.constant(scale);
            return modulo(quotient(value, unit, context), core, context) * scale + modulo(value, unit, context);
        }
    }
    return value->pool->intern({.kind = Kind::Modulo, .operands = {value, divisor}});
}

Term wrap(Term value, unsigned width, bool isSigned, const Context* context) {
    const Range target = Range::ofWidth(width, isSigned);
    if (target.contains(value->range))
        return value;
    return constantModulo(value, powerOfTwo(width), target.low, context);
}

Term periodsIn(Term remainder) {
    const Term value = remainder[0] - remainder->value;
    return isSymbolicRadix(remainder[1]) && value.is(Kind::Quotient)
               ? quotient(value, remainder[1])
               : value->pool->intern({.kind = Kind::Quotient, .operands = {value, remainder[1]}});
}

Term recogniseRemainder(Term value, const Context* context) {
    const Polynomial whole(value);
    for (const auto& part : whole.parts) {
        for (const Term atom : factorsOf(part.monomial)) {
            if (!atom.is(Kind::Quotient) || part.coefficient > 0)
                continue;
            const auto [cofactor, rest] = factorOut(value, atom);
            const Term others = rest - atom[0];
            if (cofactor == -atom[1] && Polynomial(others).parts.size() < Polynomial(rest).parts.size())
                return others + modulo(atom[0], atom[1], context);
        }
    }
    return value;
}

Term truncatedQuotient(Term value, Term divisor, const Context* context) {
    return bySign(divisor, context, [&](Term by) {
        return bySign(value, context, [&](Term size) { return quotient(size, by, context); });
    });
}

Term truncatedRemainder(Term value, Term divisor, const Context* context) {
    const Term by = choose(signOf(divisor, context), divisor, -divisor);
    return bySign(value, context, [&](Term size) { return modulo(size, by, context); });
}

} // namespace gridproof::solver
