// Settles most queries without Z3, and shrinks the rest: bounds, digits and equalities, to a fixed point.
#pragma once

#include "solver/term.h"

#include <chrono>

namespace gridproof::solver {

struct Presolved {
    Term formula; ///< Follows from the original, and is false if that is refuted.
    /// Variables that are gone, each with a term over later ones.
    std::vector<std::pair<Term, Term>> definitions;

    /// The term with those variables replaced.
    Term translate(Term term) const;
};

Presolved presolve(Term formula);

/// Which of its branches a choice is at most or at least, as a minimum or a clamp is.
Term orderingOf(Term choice);

/// For a wrap or a remainder that can go only a few ways, a condition for each. Otherwise none.
Terms periodsOf(Term term);

/// Whether presolving and elimination refute each case that a presolved formula splits into. A unit of work is one row.
bool refuteByCases(Term formula, int work,
                   std::chrono::steady_clock::time_point deadline = std::chrono::steady_clock::time_point::max());

} // namespace gridproof::solver
