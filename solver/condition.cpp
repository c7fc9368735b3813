// Conditions and choices in normal form.
#include "solver/polynomial.h"

namespace gridproof::solver {
namespace {

constexpr std::uint32_t largestLiftedChoice = 200;

/// A comparison `value ? 0`, where value = count * choice + rest.
struct ComparedChoice {
    Term condition, then, otherwise;

    ComparedChoice(Term value, const Polynomial::Part& part) : condition(part.monomial[0]) {
        const Term rest = value - part.monomial * part.coefficient;
        then = rest + part.monomial[1] * part.coefficient;
        otherwise = rest + part.monomial[2] * part.coefficient;
    }
};

/// Whether the condition says that a >= b, or that a > b.
bool orders(Term condition, Term a, Term b) { return condition == (a >= b) || condition == (a > b); }

/// Moves a comparison into the branches of a choice where that removes the choice: a flag, a minimum or a maximum.
Term compareBranches(Term value, const Polynomial& polynomial, Term (*compare)(Term)) {
    if (value->size > largestLiftedChoice)
        return {};
    for (const auto& part : polynomial.parts) {
        const Term choice = part.monomial;
        if (!choice.is(Kind::Choose))
            continue;
        const bool isFlag = polynomial.parts.size() == 1 && (choice[1].isConstant() || choice[2].isConstant());
        const bool isExtreme = compare == nonNegative && choice[0].is(Kind::NonNegative) && value->size < 40;
        if (!isFlag && !isExtreme)
            continue;
        const ComparedChoice split(value, part);
        if (isExtreme && orders(split.condition, split.otherwise, split.then))
            return compare(split.then) & compare(split.otherwise);
        if (isExtreme && orders(split.condition, split.then, split.otherwise))
            return compare(split.then) | compare(split.otherwise);
        if (isFlag)
            return choose(split.condition, compare(split.then), compare(split.otherwise));
    }
    return {};
}

/// Of a condition and its negation, exactly one is preferred.
bool isPreferred(Term condition) {
    if (condition.is(Kind::NonNegative))
        return !condition[0].is(Kind::Sum) || condition[0]->coefficients[0] > 0;
    return condition.is(Kind::Zero) || condition.is(Kind::All);
}

Term divideExactly(Polynomial polynomial, Integer divisor, Pool& pool) {
    if (divisor != 1) {
        for (auto& part : polynomial.parts)
            part.coefficient /= divisor;
        polynomial.constant = divisor > 0 ? floorDivide(polynomial.constant, divisor) : polynomial.constant / divisor;
    }
    return polynomial.toTerm(pool);
}

} // namespace

Term nonNegative(Term value) {
    Pool& pool = *value->pool;
    if (value->range.low >= 0 || value->range.high < 0)
        return pool.truth(value->range.low >= 0);
    const Polynomial polynomial(value);
    if (const Term lifted = compareBranches(value, polynomial, nonNegative))
        return lifted;
    const Term reduced = divideExactly(polynomial, polynomial.commonDivisor(), pool);
    return pool.intern({.kind = Kind::NonNegative, .operands = {reduced}});
}

Term isZero(Term value) {
    Pool& pool = *value->pool;
    if (!value->range.contains(0) || value->range.isPoint())
        return pool.truth(value->range.contains(0));
    const Polynomial polynomial(value);
    const Integer divisor = polynomial.commonDivisor();
    if (polynomial.constant % divisor != 0)
        return pool.truth(false);
    if (const Term lifted = compareBranches(value, polynomial, isZero))
        return lifted;
    if (value->range.low == 0 || value->range.high == 0)
        return nonNegative(value->range.low == 0 ? -value : value);
    const Term reduced = divideExactly(polynomial, polynomial.parts[0].coefficient < 0 ? -divisor : divisor, pool);
    return pool.intern({.kind = Kind::Zero, .operands = {reduced}});
}

Negation operator!(Term condition) {
    if (condition->negation)
        return {condition->negation};
    Pool& pool = *condition->pool;
    Node node{.operands = condition->operands};
    switch (condition->kind) {
    case Kind::Truth: return {pool.truth(condition.isFalse())};
    case Kind::NonNegative:
        node.kind = Kind::NonNegative;
        node.operands = {-condition[0] - 1};
        break;
    case Kind::Zero: node.kind = Kind::NonZero; break;
    case Kind::NonZero: node.kind = Kind::Zero; break;
    default:
        node.kind = condition.is(Kind::All) ? Kind::Any : Kind::All;
        for (Term& operand : node.operands)
            operand = !operand;
        std::ranges::sort(node.operands, TermOrder());
    }
    const Term negation = pool.intern(std::move(node));
    condition->negation = negation;
    negation->negation = condition;
    return {negation};
}

Term Pool::junction(Kind kind, const Terms& conditions) {
    const bool neutral = kind == Kind::All;
    Terms operands;
    for (const Term condition : conditions) {
        if (condition.is(kind))
            operands.insert(operands.end(), condition->operands.begin(), condition->operands.end());
        else if (!condition.is(Kind::Truth))
            operands.push_back(condition);
        else if (condition.isTrue() != neutral)
            return condition;
    }
    std::ranges::sort(operands, TermOrder());
    operands.erase(std::unique(operands.begin(), operands.end()), operands.end());
    for (const Term operand : operands)
        if (operand->negation && std::ranges::binary_search(operands, operand->negation, TermOrder()))
            return truth(!neutral);
    if (operands.size() <= 1)
        return operands.empty() ? truth(neutral) : operands.front();
    return intern({.kind = kind, .operands = std::move(operands)});
}

Term operator&(Term a, Term b) { return a->pool->all({a, b}); }

Term operator|(Term a, Term b) { return a->pool->any({a, b}); }

Term within(Term value, Range range) {
    const Term yes = value->pool->truth(true);
    if (range.isPoint())
        return equal(value, range.low);
    return (range.hasLow() ? value >= range.low : yes) & (range.hasHigh() ? value <= range.high : yes);
}

Terms conjuncts(Term condition) {
    return condition.is(Kind::All) ? condition->operands : condition.isTrue() ? Terms{} : Terms{condition};
}

Term choose(Term condition, Term then, Term otherwise) {
    if (condition.isTrue() || then == otherwise)
        return then;
    if (condition.isFalse())
        return otherwise;
    if (then.isCondition()) {
        if (then.isTrue() || otherwise.isTrue())
            return then.isTrue() ? condition | otherwise : implies(condition, then);
        return (condition & then) | ((!condition) & otherwise);
    }
    if (!isPreferred(condition))
        return choose(!condition, otherwise, then);
    if (then.is(Kind::Choose) && then[0] == condition)
        return choose(condition, then[1], otherwise);
    if (otherwise.is(Kind::Choose) && otherwise[0] == condition)
        return choose(condition, then, otherwise[2]);

    // What both branches share, and their common divisor, stay outside, where strides and cancellation can see them.
    Pool& pool = *condition->pool;
    Polynomial left(then), right(otherwise), shared;
    for (const auto& part : left.parts)
        if (right.coefficientOf(part.monomial) == part.coefficient)
            shared.parts.push_back(part);
    left.add(shared, -1);
    right.add(shared, -1);
    const Integer divisor = greatestCommonDivisor(greatestCommonDivisor(left.commonDivisor(), left.constant),
                                                  greatestCommonDivisor(right.commonDivisor(), right.constant));
    const Terms operands{condition, divideExactly(left, divisor, pool), divideExactly(right, divisor, pool)};
    shared.add(pool.intern({.kind = Kind::Choose, .operands = operands}), divisor);
    return shared.toTerm(pool);
}

Term indicator(Term condition) { return choose(condition, condition.constant(1), condition.constant(0)); }

Term minimum(Term a, Term b) { return (b <= a).isTrue() ? b : choose(a <= b, a, b); }

Term maximum(Term a, Term b) { return (b >= a).isTrue() ? b : choose(a >= b, a, b); }

} // namespace gridproof::solver
