#include "solver/presolve.h"

#include "solver/context.h"
#include "solver/rewrite.h"

namespace gridproof::solver {
namespace {

constexpr int mostRounds = 10;
constexpr Integer mostPeriods = 3;

/// Solves term == value for its newest variable that stands alone. Only short equations are used: a long one would
/// replace a digit with a known range by a sum with none.
std::optional<std::pair<Term, Term>> solveFor(Term term, Integer value) {
    const Polynomial polynomial(term);
    if (polynomial.parts.size() > 2)
        return std::nullopt;
    for (auto part = polynomial.parts.rbegin(); part != polynomial.parts.rend(); ++part) {
        if (!part->monomial.is(Kind::Variable) || magnitude(part->coefficient) != 1)
            continue;
        const Term definition = part->monomial - (term - value) * part->coefficient;
        if (!contains(definition, part->monomial))
            return std::pair(part->monomial, definition);
    }
    return std::nullopt;
}

/// The cases of the smallest disjunction or choice in a formula; none if it has neither.
Terms casesOf(Term formula) {
    Terms best;
    std::uint32_t bestSize = ~0U;
    const auto consider = [&](Term source, const auto& cases) {
        if (source->size < bestSize) {
            bestSize = source->size;
            best = cases();
        }
    };
    for (const Term literal : conjuncts(formula)) {
        if (literal.is(Kind::Any)) {
            consider(literal, [literal] { return literal->operands; });
            continue;
        }
        walk(literal, [&](Term inner) {
            if (inner.is(Kind::Choose))
                consider(inner[0], [inner] { return Terms{inner[0], !inner[0]}; });
            else if (const Terms periods = periodsOf(inner); !periods.empty())
                consider(inner, [&periods] { return periods; });
            return !inner.is(Kind::Apply);
        });
    }
    return best;
}

bool refuteWithin(Term formula, int& budget) {
    if (--budget < 0)
        return false;
    formula = presolve(formula).formula;
    if (formula.isFalse())
        return true;
    const Terms cases = casesOf(formula);
    return !cases.empty() && std::ranges::all_of(cases, [&](Term one) { return refuteWithin(formula & one, budget); });
}

} // namespace

Terms periodsOf(Term term) {
    if (!term.is(Kind::Modulo) || !term[1].isConstant())
        return {};
    const Integer period = term[1]->value;
    const Range periods = (term[0] - term->value)->range.quotient(Range::of(period));
    Terms cases;
    for (Integer i = periods.low; periods.high - periods.low < mostPeriods && i <= periods.high; ++i)
        cases.push_back(within(term[0] - term->value, {i * period, i * period + period - 1}));
    return cases;
}

Term Presolved::translate(Term term) const {
    for (const auto& [variable, definition] : definitions)
        term = Substitution(variable, definition)(term);
    return term;
}

Presolved presolve(Term formula) {
    Pool& pool = *formula->pool;
    Presolved result{formula, {}};
    for (int round = 0; round < mostRounds && !result.formula.is(Kind::Truth); ++round) {
        Context context(true);
        context.assume(result.formula);
        context.splitDigits();
        if (context.isContradictory())
            return {pool.truth(false), {}};

        Terms facts = context.simplifiedFacts();
        Substitution eliminate;
        TermSet used;
        for (const auto& [term, range] : context.bounds()) {
            const auto solved = range.isPoint() ? solveFor(term, range.low) : std::nullopt;
            if (!solved)
                continue;
            // Definitions of one round are applied at once, so they must not mention each other.
            const auto& [variable, definition] = *solved;
            const auto isDefined = [&definition = definition](const auto& earlier) {
                return contains(definition, earlier.first);
            };
            if (used.contains(variable) || std::ranges::any_of(result.definitions, isDefined))
                continue;
            walk(term, used, [](Term) { return true; });
            eliminate.set(variable, definition);
            facts.push_back(within(definition, variable->range));
            result.definitions.push_back(*solved);
        }
        const Term next = eliminate(pool.all(facts));
        if (next == result.formula)
            break;
        result.formula = next;
    }
    return result;
}

bool refuteByCases(Term formula, int cases) { return refuteWithin(formula, cases); }

} // namespace gridproof::solver
