// Makes products linear. Each product is a free variable, and lemmas rule out the values that no product could have.
//
// The useful lemmas are about a whole cofactor. In y1*w + x1 == y2*w + x2 the cofactor of w is A = y1 - y2, and for
// w >= 0:   A >= 1 implies A*w >= w;   A <= -1 implies A*w <= -w;   A == 0 implies A*w == 0.
// With A*w written out as y1*w - y2*w these are linear, and they settle the equation for every w.
#pragma once

#include "solver/term.h"

#include <map>

namespace gridproof::solver {

class ProductLemmas {
public:
    /// The value of a term when each product in it is taken as a free variable.
    using Valuation = std::function<Integer(Term)>;

    /// Notes a polynomial that the formula compares with 0, or a product in it.
    void observe(Term polynomial);

    /// Lemmas on the signs of cofactors, and of their differences, that these values break.
    Terms structural(const Valuation& value);

    /// Lemmas that make `product` exact for the value that `factor` has now, and bound it on either side of that.
    static Term tangent(Term product, Term factor, const Valuation& value);

private:
    void addCofactor(Term atom, Term cofactor);

    std::map<Term, Terms, TermOrder> cofactors_;
    TermSet observed_, given_;
};

} // namespace gridproof::solver
