// Closed forms for loop variables, from one symbolic iteration.
//
//     next = i + 4          i(k) = i0 + 4*k              next = s / 2     s(k) = s0 / 2^k
//     next = j + i          j(k) = j0 + i0*k + 2*(k*k - k)          next = 1 - p     p(k) = k is even ? p0 : 1 - p0
//
// Each is exact modulo the variable's width. A variable with none becomes an unknown function of k and of whatever else
// it is computed from, so it is as uniform across work-items as those things are.
#pragma once

#include "encoder/knowledge.h"

namespace gridproof::encoder {

struct Recurrence {
    enum class Form { Unknown, Affine, Geometric, Other };

    unsigned width = 0; ///< 0 for a clock, which never wraps.
    bool isSigned = false;
    Term placeholder; ///< Its value at the start of an iteration.
    Term initial;
    Term next; ///< In terms of the placeholders, where the loop continues.
    Form form = Form::Unknown;
    Term closed; ///< In terms of the iteration number.

    Term wrapped(Term value) const { return width == 0 ? value : wrap(value, width, isSigned); }
    Term reduced(Term value) const { return width == 0 ? value : congruent(value, powerOfTwo(width)); }
};

class Recurrences {
public:
    Recurrences(std::vector<Recurrence> all, Term number, Term condition);

    /// Whether a term changes from one iteration to the next.
    bool varies(Term term) const;
    /// Replaces each placeholder that has a closed form.
    Substitution closedForms() const;
    /// Values, fixed during the loop, that together with the iteration number determine `term`.
    Terms inputsOf(Term term) const;

    std::vector<Recurrence> variables;
    Term iteration;
    Term continues; ///< In terms of the placeholders.

private:
    void solveAlone(Recurrence& variable) const;
    bool solveFromOthers(Recurrence& variable) const;
    void solvePeriodic(unsigned period);
    bool dependsOnlyOnIteration(Term term) const;

    mutable solver::TermMap<bool> varies_;
};

} // namespace gridproof::encoder
