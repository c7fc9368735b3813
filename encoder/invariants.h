// Facts that hold at the start of every iteration: guessed from the loop's form, and kept only if induction proves
// them together. The first guess is that no counter wraps.
#pragma once

#include "encoder/recurrences.h"
#include "solver/solver.h"

namespace gridproof::encoder {

struct Invariants {
    Term holds;            ///< In terms of the iteration number and the placeholders that have no closed form.
    Term continues;        ///< The loop's condition in the same terms, simplified by them.
    Integer lastIteration; ///< No later one starts.
};

/// `entry` is all that is known where the loop is entered, as a context and as a formula. Without a solver, only
/// wrapping is considered, and Z3 is not asked.
Invariants findInvariants(const Recurrences& loop, const Context& context, Term entry, const Knowledge& knowledge,
                          solver::Solver* solver);

/// An iteration starts only if the ones before it went on. Where the conditions have closed forms, that can be said.
struct PassedConditions {
    Term always;
    Term afterFirst;
};
PassedConditions passedConditions(const Recurrences& loop, const Invariants& invariants, const Context& entry,
                                  Term iteration);

} // namespace gridproof::encoder
