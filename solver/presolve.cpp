#include "solver/presolve.h"

#include "solver/context.h"
#include "solver/elimination.h"
#include "solver/rewrite.h"

#include <ranges>

namespace gridproof::solver {
namespace {

constexpr int mostRounds = 10, mostDeductions = 5;
constexpr int workOfPresolving = 100;
constexpr std::uint32_t largestOrderedChoice = 80;
constexpr Integer mostPeriods = 3;

/// Solves term == value for its newest variable that stands alone. Only short equations are used: a long one would
/// replace a digit with a known range by a sum with none.
std::optional<std::pair<Term, Term>> solveFor(Term term, Integer value) {
    const Polynomial polynomial(term);
    if (polynomial.parts.size() > 2)
        return std::nullopt;
    for (const auto& [variable, coefficient] : std::views::reverse(polynomial.parts)) {
        if (!variable.is(Kind::Variable) || magnitude(coefficient) != 1)
            continue;
        const Term definition = variable - (term - value) * coefficient;
        if (!contains(definition, variable))
            return std::pair(variable, definition);
    }
    return std::nullopt;
}

/// Where two quotients or remainders are equal, uses the older one in all the other facts.
void mergeEqualDigits(Terms& facts) {
    const auto equatesDigits = [](Term fact) {
        const auto isDigit = [](Term atom) { return atom.is(Kind::Quotient) || atom.is(Kind::Modulo); };
        return fact.is(Kind::Zero) && fact[0].is(Kind::Sum) && fact[0]->value == 0 &&
               fact[0]->coefficients == std::vector<Integer>{1, -1} && std::ranges::all_of(fact[0]->operands, isDigit);
    };
    Substitution older;
    for (const Term fact : facts)
        if (equatesDigits(fact))
            older.set(fact[0][1], fact[0][0]);
    for (Term& fact : facts)
        if (!equatesDigits(fact))
            fact = older(fact);
}

/// The cases of the smallest disjunction or choice in a formula; none if it has neither.
Terms casesOf(Term formula) {
    // Choices inside an equation come first, since the equation of two addresses is what a race turns on.
    Terms best;
    std::pair<int, std::uint32_t> bestRank(3, 0);
    const auto consider = [&](int order, Term source, const auto& cases) {
        if (std::pair(order, source->size) < bestRank) {
            bestRank = {order, source->size};
            best = cases();
        }
    };
    for (const Term literal : conjuncts(formula)) {
        if (literal.is(Kind::Any)) {
            const bool isDistinctness =
                std::ranges::all_of(literal->operands, [](Term one) { return one.is(Kind::NonZero); });
            consider(isDistinctness ? 1 : 2, literal, [literal] { return literal->operands; });
            continue;
        }
        if (literal.is(Kind::NonZero))
            consider(1, literal, [literal] { return Terms{literal[0] > 0, literal[0] < 0}; });
        const int order = literal.is(Kind::Zero) ? 0 : 2;
        walk(literal, [&](Term inner) {
            if (inner.is(Kind::Choose))
                consider(order, inner[0], [inner] { return Terms{inner[0], !inner[0]}; });
            else if (Terms periods = periodsOf(inner); !periods.empty())
                consider(2, inner, [&periods] { return periods; });
            return !inner.is(Kind::Apply);
        });
    }
    return best;
}

bool refuteWithin(Term presolved, int rowsAtOnce, int& work, std::chrono::steady_clock::time_point deadline) {
    for (int round = 0; round < mostDeductions && !presolved.isFalse(); ++round) {
        const Term learnt = cancelFactors(presolved, rowsAtOnce, work), before = presolved;
        presolved = learnt.isTrue() ? presolved : presolve(presolved & learnt).formula;
        if (presolved == before)
            break;
    }
    if (presolved.isFalse() || refuteByElimination(presolved, rowsAtOnce, work))
        return true;
    const Terms cases = casesOf(presolved);
    return !cases.empty() && std::ranges::all_of(cases, [&](Term one) {
        work -= (workOfPresolving + static_cast<int>(std::min(presolved->size, 2000U))) * (isLinear(presolved) ? 1 : 2);
        return work > 0 && std::chrono::steady_clock::now() < deadline &&
               refuteWithin(presolve(presolved & one).formula, rowsAtOnce, work, deadline);
    });
}

} // namespace

Term orderingOf(Term choice) {
    if (choice->ordering)
        return choice->ordering;
    Terms known;
    choice->ordering = choice->pool->truth(true);
    for (const bool isThen : {true, false}) {
        const Term bound = choice[isThen ? 1 : 2], other = choice[isThen ? 2 : 1];
        const Term takesOther = isThen ? !choice[0] : choice[0];
        for (const Integer sign : {1, -1})
            if (!bound.isConstant() && choice->size < largestOrderedChoice &&
                refuteByCases(presolve(takesOther & ((other - bound) * sign < 0)).formula, 4 * workOfPresolving))
                known.push_back(
                    choice->pool->intern({.kind = Kind::NonNegative, .operands = {(choice - bound) * sign}}));
    }
    return choice->ordering = choice->pool->all(known);
}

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
        mergeEqualDigits(facts);
        Substitution eliminate;
        TermSet used;
        for (const auto& [term, range] : context.bounds()) {
            const auto solved = range.isPoint() ? solveFor(term, range.low) : std::nullopt;
            if (!solved)
                continue;
            // Definitions of one round are applied at once, so they must not mention each other.
            const auto& [variable, definition] = *solved;
            // A factor that became a sum could no longer be cancelled.
            const auto isFactor = [&variable = variable](Term product) {
                return std::ranges::count(product->operands, variable) != 0;
            };
            if (variable->tags == 0 && constantOf(definition) != 0 && !definition.isConstant() &&
                std::ranges::any_of(collect(result.formula, Kind::Product), isFactor))
                continue;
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

bool refuteByCases(Term formula, int work, std::chrono::steady_clock::time_point deadline) {
    return refuteWithin(formula, std::clamp(work / 10, 1500, 20'000), work, deadline);
}

} // namespace gridproof::solver
