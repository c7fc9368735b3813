#include "solver/context.h"

#include "solver/rewrite.h"

namespace gridproof::solver {
namespace {

// Each limit only makes a range looser.
constexpr int propagationRounds = 5;
constexpr int searchDepth = 4;
constexpr int searchNesting = 3;
constexpr std::size_t mostSearchesForDigits = 10'000;
constexpr int searchBudget = 60;

bool isSmall(Integer value) { return magnitude(value) < powerOfTwo(70); }

} // namespace

Range rangeOf(Term term, const Context* context) { return context != nullptr ? context->range(term) : term->range; }

void Context::forget() {
    if (!plainRanges_.empty())
        plainRanges_ = {};
    if (!ranges_.empty())
        ranges_ = {};
    if (!simplified_.empty())
        simplified_ = {};
}

void Context::assume(Term condition) {
    if (condition.isTrue())
        return;
    record(condition);
    propagate();
}

void Context::record(Term condition) {
    switch (condition->kind) {
    case Kind::Truth: contradictory_ |= condition.isFalse(); break;
    case Kind::NonNegative: restrict(condition[0], {0, infinity}); break;
    case Kind::Zero: restrict(condition[0], Range::of(0)); break;
    case Kind::All:
        for (const Term operand : condition->operands)
            record(operand);
        break;
    default:
        if (std::ranges::find(others_, condition) == others_.end())
            others_.push_back(condition);
    }
}

bool Context::restrict(Term term, Range range) {
    if (term.isConstant()) {
        contradictory_ |= !range.contains(term->value);
        return false;
    }
    const auto [core, scale, shift] = primitive(term);
    range = (range - Range::of(shift)).preimage(scale);
    const Range before = plainRange(core);
    if (range.contains(before))
        return false;
    contradictory_ |= before.meet(range).isEmpty();
    if (contradictory_)
        return false;
    // An end that the atoms' ranges give anyway is not stored, unless it makes an equality.
    Range& stored = bounds_[core];
    if (before.meet(range).isPoint())
        stored = before.meet(range);
    else
        stored = stored.meet(
            {range.low > before.low ? range.low : -infinity, range.high < before.high ? range.high : infinity});
    plainRanges_[core] = before.meet(range);
    return true;
}

void Context::propagate() {
    bool changed = true;
    for (int round = 0; changed && !contradictory_ && round < propagationRounds; ++round) {
        changed = false;
        forget();
        for (const auto& [term, range] : bounds_) {
            contradictory_ |= plainRange(term).isEmpty();
            if (contradictory_)
                break;
            changed |= propagateInto(term, range);
        }
        for (const Term other : others_) {
            if (!other.is(Kind::NonZero))
                continue;
            const Range range = plainRange(other[0]);
            if (range.low == 0 || range.high == 0)
                changed |= restrict(other[0], range.low == 0 ? Range{1, infinity} : Range{-infinity, -1});
        }
    }
    forget();
}

bool Context::propagateInto(Term term, Range range) {
    bool changed = false;
    switch (term->kind) {
    case Kind::Sum:
        for (std::size_t i = 0; i < term->operands.size(); ++i) {
            Range rest = range;
            for (std::size_t j = 0; j < term->operands.size(); ++j)
                if (j != i)
                    rest = rest - plainRange(term[j]) * term->coefficients[j];
            changed |= restrict(term[i], rest.preimage(term->coefficients[i]));
        }
        break;
    case Kind::Product:
        for (const Term atom : term->operands) {
            const Range others = plainRange(factorOut(term, atom).cofactor);
            if (others.low > 0 && range.hasHigh() && range.high >= 0)
                changed |= restrict(atom, {-infinity, range.high / others.low});
            if (others.low >= 0 && range.low > 0)
                changed |= restrict(atom, {1, infinity});
        }
        break;
    case Kind::Quotient:
        if (term[1].isConstant())
            changed |= restrict(term[0], range * term[1]->value + Range{0, term[1]->value - 1});
        break;
    case Kind::Power: {
        const Integer least = range.low > 1 ? bitLength(range.low - 1) : -infinity;
        changed |=
            restrict(term[0], {least, range.high < powerOfTwo(64) ? Integer{bitLength(range.high)} - 1 : infinity});
        break;
    }
    default: break;
    }
    return changed;
}

void Context::splitDigits() {
    for (int round = 0; round < 2 * propagationRounds && !contradictory_; ++round) {
        bool changed = false;
        for (const auto& [term, stored] : bounds_) {
            if (!term.is(Kind::Sum) || contradictory_ ||
                (searches_ > mostSearchesForDigits && term->operands.size() > 2))
                continue;
            contradictory_ |= range(term).isEmpty();
            if (stored.isFinite())
                changed |= splitDigits(term, stored);
            if (stored == Range::of(0))
                changed |= cancelDivisions(term);
        }
        if (!changed)
            break;
        propagate();
    }
}

bool Context::splitDigits(Term term, Range bound) {
    bool changed = false;
    for (const Integer radix : radicesOf(term)) {
        const auto [high, low] = splitAt(term, radix);
        const Range highs = (bound - range(low)).preimage(radix).meet(range(high));
        if (highs.isEmpty() || highs.isPoint()) {
            changed |= restrict(high, highs);
            changed |= restrict(low, bound - highs * radix);
        }
    }
    // With a symbolic radix r > 0: cofactor * r + rest is in `bound`, but rest + r is above it and rest - r below.
    for (const Term radix : nonLinearAtoms(term)) {
        if (range(radix).low < 0)
            continue;
        const auto [cofactor, rest] = factorOut(term, radix);
        for (const Integer scale : {Polynomial(cofactor).commonDivisor(), Integer{1}}) {
            if (scale == 0 || constantOf(cofactor) % scale != 0)
                continue;
            if (range(rest + radix * scale).low > bound.high && range(rest - radix * scale).high < bound.low) {
                changed |= restrict(cofactor, Range::of(0));
                return restrict(rest, bound) || changed;
            }
        }
    }
    return changed;
}

/// From a % d == b % d: a == b, if they are too close to differ by d, or if a / d == b / d as well.
bool Context::cancelDivisions(Term term) {
    if (term->operands.size() != 2 || term->coefficients[1] != -term->coefficients[0])
        return false;
    const Term a = term[0], b = term[1];
    if (!a.is(Kind::Modulo) || !b.is(Kind::Modulo) || a[1] != b[1] || range(a[1]).low <= 0)
        return false;
    const Term gap = a[0] - b[0];
    const bool close = range(gap - a[1]).high < 0 && range(gap + a[1]).low > 0;
    const bool sameQuotient = range(quotient(a[0], a[1], this) - quotient(b[0], b[1], this)) == Range::of(0);
    return (close || (sameQuotient && a->value == 0 && b->value == 0))&& restrict(gap, Range::of(0));
}

Range Context::plainRange(Term term) const {
    if (term.isConstant() || bounds_.empty())
        return term->range;
    if (const auto found = plainRanges_.find(term); found != plainRanges_.end())
        return found->second;
    Range result = term->range.meet(combineRanges(*term, [this](Term operand) {
        // An empty range means that the context is contradictory; any range is then sound.
        const Range range = plainRange(operand);
        return range.isEmpty() ? operand->range : range;
    }));
    const auto [core, scale, shift] = primitive(term);
    if (const auto found = bounds_.find(core); found != bounds_.end())
        result = result.meet(found->second * scale + Range::of(shift));
    return plainRanges_[term] = result;
}

Range Context::range(Term term) const {
    if (!term.is(Kind::Sum) && !term.is(Kind::Product))
        return plainRange(term);
    if (const auto found = ranges_.find(term); found != ranges_.end())
        return found->second;
    const auto [core, scale, shift] = primitive(term);
    Range result = plainRange(term);
    if (core != term) {
        const Range inner = range(core);
        result = inner.isEmpty() ? inner : result.meet(inner * scale + Range::of(shift));
    } else if (!result.isPoint() && nesting_ < searchNesting) {
        int budget = searchBudget >> nesting_++;
        result = result.meet(search(Polynomial(term), {}, searchDepth, budget));
        --nesting_;
    }
    return ranges_[term] = result;
}

/// Bounds a polynomial by subtracting multiples of the bounded sums that come after `after`, and by replacing the
/// cofactor of a non-negative atom with its least and greatest values.
Range Context::search(const Polynomial& polynomial, Term after, int depth, int& budget) const {
    ++searches_;
    Range result = Range::of(polynomial.constant);
    for (const auto& [monomial, coefficient] : polynomial.parts)
        result = result + plainRange(monomial) * coefficient;
    if (polynomial.parts.empty() || depth == 0 || --budget < 0)
        return result;

    // A remainder is below its divisor.
    for (const auto& [atom, coefficient] : polynomial.parts) {
        if (!atom.is(Kind::Modulo) || atom[1].isConstant() || plainRange(atom[1]).low <= 0 ||
            polynomial.coefficientOf(atom[1].is(Kind::Sum) ? atom[1][0] : atom[1]) == 0)
            continue;
        Polynomial largest = polynomial;
        largest.add(atom[1] - 1 - atom, coefficient);
        const Range bound = search(largest, after, depth - 1, budget);
        result = result.meet(coefficient > 0 ? Range{-infinity, bound.high} : Range{bound.low, infinity});
    }
    if (!polynomial.isLinear()) {
        const Term term = polynomial.toTerm(*polynomial.parts[0].monomial->pool);
        for (const Term atom : nonLinearAtoms(term)) {
            if (plainRange(atom).low < 0 || budget < 0)
                continue;
            const auto [cofactor, rest] = factorOut(term, atom);
            const Range factors = range(cofactor);
            if (isSmall(factors.low))
                result.low =
                    std::max(result.low, search(Polynomial(rest + atom * factors.low), {}, depth - 1, budget).low);
            if (isSmall(factors.high))
                result.high =
                    std::min(result.high, search(Polynomial(rest + atom * factors.high), {}, depth - 1, budget).high);
        }
    }
    for (auto bound = after ? bounds_.upper_bound(after) : bounds_.begin(); bound != bounds_.end() && budget > 0;
         ++bound) {
        const Term sum = bound->first;
        if (!sum.is(Kind::Sum))
            continue;
        Integer tried = 0;
        for (std::size_t i = 0; i < sum->operands.size(); ++i) {
            const Integer coefficient = polynomial.coefficientOf(sum[i]);
            if (coefficient == 0 || coefficient % sum->coefficients[i] != 0)
                continue;
            const Integer factor = coefficient / sum->coefficients[i];
            if (factor == tried || magnitude(factor) > powerOfTwo(50))
                continue;
            tried = factor;
            Polynomial rest = polynomial;
            rest.add(sum, -factor);
            if (rest.parts.size() <= polynomial.parts.size())
                result = result.meet(plainRange(sum) * factor + search(rest, sum, depth - 1, budget));
        }
    }
    return result;
}

Term Context::simplifyOperands(Term term) const {
    if (term.is(Kind::Apply) && !simplifiesArguments_)
        return term;
    if (term.is(Kind::Choose))
        if (const Term condition = simplify(term[0]); condition.is(Kind::Truth))
            return simplify(term[condition.isTrue() ? 1 : 2]);
    Terms operands;
    operands.reserve(term->operands.size());
    for (const Term operand : term->operands)
        operands.push_back(simplify(operand));
    const bool usesRanges = term.is(Kind::Modulo) || term.is(Kind::Quotient) || term.is(Kind::BitAnd);
    return operands == term->operands && !usesRanges ? term : rebuild(term, operands, this);
}

Term Context::decide(Term condition) const {
    Pool& pool = *condition->pool;
    for (const Term other : others_)
        if (other == condition || other == condition->negation)
            return pool.truth(other == condition);
    if (condition.is(Kind::NonNegative)) {
        const Range values = range(condition[0]);
        if (values.low >= 0 || values.high < 0)
            return pool.truth(values.low >= 0);
    } else if (condition.is(Kind::Zero) || condition.is(Kind::NonZero)) {
        const Range values = range(condition[0]);
        if (!values.contains(0) || values.isPoint())
            return pool.truth(values.contains(0) == condition.is(Kind::Zero));
    }
    return condition;
}

Term Context::simplify(Term term) const {
    if (term.isConstant() || term.is(Kind::Truth))
        return term;
    if (const auto found = simplified_.find(term); found != simplified_.end())
        return found->second;
    Term result = term.isCondition() ? decide(term) : term;
    result = simplifyOperands(result);
    if (result.isCondition())
        result = decide(result);
    else if (const Range values = plainRange(result); values.isPoint())
        result = term.constant(values.low);
    return simplified_[term] = result;
}

Terms Context::simplifiedFacts() const {
    Terms facts;
    for (const auto& [term, range] : bounds_)
        facts.push_back(within(simplifyOperands(term), range));
    for (const Term other : others_) {
        if (other.is(Kind::NonZero))
            facts.push_back(range(other[0]) == Range::of(0) ? other->pool->truth(false) : !isZero(simplify(other[0])));
        else
            facts.push_back(simplifyOperands(other));
    }
    return facts;
}

} // namespace gridproof::solver
