// A number taken apart into monomials, for building terms and for reasoning about their shape.
#pragma once

#include "solver/term.h"

#include <optional>

namespace gridproof::solver {

struct Polynomial {
    struct Part {
        Term monomial; ///< An atom or a product.
        Integer coefficient;
    };

    Polynomial() = default;
    explicit Polynomial(Term term);

    void add(const Polynomial& other, Integer factor);
    void add(Term term, Integer factor) { add(Polynomial(term), factor); }
    Integer coefficientOf(Term monomial) const;
    /// Of the coefficients, without the constant. 0 if there are none.
    Integer commonDivisor() const;
    bool isLinear() const;
    Term toTerm(Pool& pool) const;

    std::vector<Part> parts; ///< By id, and no coefficient is 0.
    Integer constant = 0;
};

Integer constantOf(Term term);

/// The atoms of a monomial, with repeats.
std::span<const Term> factorsOf(const Term& monomial);

/// term = scale * core + shift, where `core` has no constant, no common divisor and a positive first coefficient.
struct Primitive {
    Term core;
    Integer scale;
    Integer shift;
};
/// The term is not a constant.
Primitive primitive(Term term);

/// term = cofactor * atom + rest, where `rest` has no monomial with the atom.
struct Factored {
    Term cofactor;
    Term rest;
};
Factored factorOut(Term term, Term atom);

/// The atoms of its products, in id order.
Terms nonLinearAtoms(Term term);

/// term = radix * high + low, where `high` takes the monomials whose coefficients the radix divides.
struct Digits {
    Term high;
    Term low;
};
Digits splitAt(Term term, Integer radix);

/// The radices above 1 at which a split leaves some of the largest coefficients in `high`, largest first.
std::vector<Integer> radicesOf(Term term);

} // namespace gridproof::solver
