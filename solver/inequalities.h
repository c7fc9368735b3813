// A system of integer bounds on linear sums, and the elimination of its variables (Pugh's Omega test, without its
// search for models). Every step keeps all integer solutions, and a step that is too costly is left out, so a system
// found empty is empty.
#pragma once

#include "solver/polynomial.h"

#include <map>

namespace gridproof::solver {

class Inequalities {
public:
    using Parts = std::vector<Polynomial::Part>;
    struct PartsOrder {
        bool operator()(const Parts& a, const Parts& b) const;
    };
    /// Each sum has no common divisor and a positive first coefficient. Monomials count as variables.
    using Rows = std::map<Parts, Range, PartsOrder>;

    /// True if it says something new.
    bool add(Polynomial sum, Range range);
    bool isEmpty() const { return empty_; }
    const Rows& rows() const { return rows_; }

    /// Removes every variable that is not to be kept. `budget` counts the rows that may still be made.
    void project(const std::function<bool(Term)>& keep, int& budget);
    /// Whether there is no solution. It also splits on sums that have few values.
    bool refute(int& budget);

private:
    struct Choice {
        Term variable;
        bool isExact = false;
    };

    Range rangeOf(const Parts& parts) const;
    bool solveAnEquality(const std::function<bool(Term)>& keep, int& budget);
    Choice cheapestVariable(const std::function<bool(Term)>& keep) const;
    void eliminate(Term variable, int& budget);
    std::vector<std::pair<Polynomial, Range>> takeRowsWith(Term variable);

    Rows rows_;
    TermMap<Range> variables_; ///< The rows that have one part.
    bool empty_ = false;
};

} // namespace gridproof::solver
