#include "solver/elimination.h"

#include "solver/context.h"
#include "solver/inequalities.h"
#include "solver/presolve.h"
#include "solver/rewrite.h"

#include <set>

namespace gridproof::solver {
namespace {

constexpr std::size_t mostMonomials = 70;

class Elimination {
public:
    Elimination(Term formula, int most, int& work)
        : formula_(formula), pool_(*formula->pool), most_(most), work_(work) {
        for (const Term literal : conjuncts(formula))
            if (literal.is(Kind::NonNegative) || literal.is(Kind::Zero))
                bound(literal[0], {0, literal.is(Kind::Zero) ? 0 : infinity});
    }

    Term cancelFactors() {
        if (monomials_.size() <= mostMonomials)
            for (const Term factor : std::set(factors_))
                cancel(factor);
        return pool_.all(learnt_);
    }

    bool refute() {
        if (monomials_.size() > mostMonomials)
            return false;
        for (const Term factor : std::set(factors_))
            multiplyBy(factor);
        int budget = most_;
        const bool refuted = system_.refute(budget);
        work_ -= most_ - budget;
        return refuted;
    }

private:
    bool bound(Term term, Range range) {
        const Polynomial sum(term);
        for (const auto& part : sum.parts)
            declare(part.monomial);
        return system_.add(sum, range);
    }

    void declare(Term monomial) {
        if (!monomials_.insert(monomial).second)
            return;
        system_.add(Polynomial(monomial), monomial->range);
        const bool divides = (monomial.is(Kind::Quotient) || monomial.is(Kind::Modulo)) && monomial[1]->range.low > 0;
        if (monomial.is(Kind::Product)) {
            for (const Term factor : monomial->operands) {
                declare(factor);
                factors_.insert(factor);
            }
        } else if (monomial.is(Kind::Choose)) {
            for (const Term literal : conjuncts(orderingOf(monomial)))
                bound(literal[0], {0, infinity});
        } else if (divides && monomial.is(Kind::Quotient)) {
            const Term rest = monomial[0] - monomial * monomial[1];
            bound(rest, {0, infinity});
            bound(rest - monomial[1], {-infinity, -1});
            boundScaled(monomial);
        } else if (divides) {
            bound(monomial[0] - periodsIn(monomial) * monomial[1] - monomial, Range::of(0));
        }
    }

    /// In i * f / d, a bound of i by d bounds the quotient by f.
    void boundScaled(Term division) {
        for (const Term factor : nonLinearAtoms(division[0])) {
            if (division[1].isConstant() || factor->range.low < 0)
                continue;
            Context context;
            context.assume(formula_);
            const Term margin = division[1] - factorOut(division[0], factor).cofactor;
            if (const Integer least = context.range(margin).low; least == 0 || least == 1)
                bound((margin - least) * factor, {0, infinity});
        }
    }

    Term sumOf(const Inequalities::Parts& parts) const {
        Polynomial sum;
        sum.parts = parts;
        return sum.toTerm(pool_);
    }

    Integer leastOf(Term atom) const {
        const auto found = system_.rows().find({{atom, 1}});
        return found == system_.rows().end() ? -infinity : found->second.low;
    }

    /// Multiplies by a non-negative factor each row for which that needs no new monomial.
    void multiplyBy(Term factor) {
        const Integer least = leastOf(factor);
        if (least < 0)
            return;
        TermSet cofactors;
        for (const Term monomial : monomials_)
            if (monomial.is(Kind::Product) && std::ranges::count(monomial->operands, factor) != 0)
                cofactors.insert(factorOut(monomial, factor).cofactor);
        Terms products;
        for (const auto& [parts, range] : system_.rows()) {
            if (!std::ranges::all_of(parts, [&](const auto& part) { return cofactors.contains(part.monomial); }))
                continue;
            if (magnitude(range.low) < powerOfTwo(32))
                products.push_back((sumOf(parts) - range.low) * (factor - least));
            if (magnitude(range.high) < powerOfTwo(24))
                products.push_back((-sumOf(parts) + range.high) * (factor - least));
        }
        for (const Term product : products)
            bound(product, {0, infinity});
    }

    void cancel(Term factor) {
        const Integer least = leastOf(factor);
        if (least < 0)
            return;
        const auto isMultiple = [factor](Term monomial) {
            return std::ranges::count(factorsOf(monomial), factor) != 0;
        };
        Inequalities multiples = system_;
        int budget = most_;
        multiples.project(isMultiple, budget);
        work_ -= most_ - budget;
        if (multiples.isEmpty())
            return learnt_.push_back(pool_.truth(false));
        for (const auto& [parts, range] : multiples.rows()) {
            if (!std::ranges::all_of(parts, isMultiple, &Polynomial::Part::monomial))
                continue;
            const Range signs{range.low > 0        ? 1
                              : range.low > -least ? 0
                                                   : -infinity,
                              range.high < 0       ? -1
                              : range.high < least ? 0
                                                   : infinity};
            if (signs == Range())
                continue;
            if (const Term cofactor = factorOut(sumOf(parts), factor).cofactor; bound(cofactor, signs))
                learnt_.push_back(within(cofactor, signs));
        }
    }

    Term formula_;
    Pool& pool_;
    Terms learnt_;
    int most_;
    int& work_;
    Inequalities system_;
    std::set<Term, TermOrder> monomials_, factors_;
};

} // namespace

Term cancelFactors(Term formula, int most, int& work) {
    try {
        return isLinear(formula) ? formula->pool->truth(true) : Elimination(formula, most, work).cancelFactors();
    } catch (const Overflow&) {
        return formula->pool->truth(true);
    }
}

bool refuteByElimination(Term formula, int most, int& work) {
    try {
        return Elimination(formula, most, work).refute();
    } catch (const Overflow&) {
        return false;
    }
}

} // namespace gridproof::solver
