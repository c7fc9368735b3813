// What is known at one place: bounds on polynomials, and the ranges and simplifications that follow from them.
//
// Knowing x <= w - 1, y <= h - 1 and w >= 0, the range of y*w + x - h*w ends at -1: the cofactor y - h of w is at most
// -1, which leaves x - w, and that is one of the bounds.
#pragma once

#include "solver/polynomial.h"

#include <map>

namespace gridproof::solver {

class Context {
public:
    /// Unless asked to, `simplify` leaves calls as they are, so that they still find the facts attached to them.
    explicit Context(bool simplifiesArguments = false) : simplifiesArguments_(simplifiesArguments) {}
    Context(const Context& other)
        : bounds_(other.bounds_), others_(other.others_), contradictory_(other.contradictory_),
          simplifiesArguments_(other.simplifiesArguments_) {}
    Context& operator=(const Context&) = delete;

    /// Adds a condition, and the bounds on atoms that follow.
    void assume(Term condition);
    /// Also splits each bounded polynomial into digits. From 64*a + b == 0 with |b| < 64 follow a == 0 and b == 0.
    void splitDigits();

    bool isContradictory() const { return contradictory_; }
    Range range(Term term) const;
    /// A term that equals this one wherever the context holds.
    Term simplify(Term term) const;
    /// All that is known, each piece simplified by the rest.
    Terms simplifiedFacts() const;
    /// Bounded terms are primitive.
    const std::map<Term, Range, TermOrder>& bounds() const { return bounds_; }

private:
    void record(Term condition);
    bool restrict(Term term, Range range);
    void propagate();
    bool propagateInto(Term term, Range range);
    bool splitDigits(Term term, Range range);
    bool cancelDivisions(Term term);
    Range plainRange(Term term) const;
    Range search(const Polynomial& polynomial, Term after, int depth, int& budget) const;
    Term simplifyOperands(Term term) const;
    Term decide(Term condition) const;
    void forget();

    std::map<Term, Range, TermOrder> bounds_;
    Terms others_; ///< Disjunctions and disequalities.
    bool contradictory_ = false;
    bool simplifiesArguments_;
    mutable TermMap<Range> plainRanges_, ranges_;
    mutable TermMap<Term> simplified_;
    mutable int nesting_ = 0;
    mutable std::size_t searches_ = 0;
};

} // namespace gridproof::solver
