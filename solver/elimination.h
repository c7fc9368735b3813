// Refutes conjunctions of bounds by eliminating variables. On index arithmetic, whose coefficients are large and whose
// ranges are huge, this is far quicker than the branch and bound of Z3.
//
// Products are cancelled. From x1 + y1*w == x2 + y2*w with 0 <= x1, x2 < w, eliminating all that is no multiple of w
// leaves (y1 - y2 + 1)*w >= 1. So y1 >= y2, and likewise y1 <= y2.
#pragma once

#include "solver/term.h"

namespace gridproof::solver {

// Both consider only the conjuncts that are bounds or equations. They make at most `most` rows at a time, and take all
// that they make from `work`.

/// What follows by cancelling a factor of the products.
Term cancelFactors(Term formula, int most, int& work);

bool refuteByElimination(Term formula, int most, int& work);

} // namespace gridproof::solver
