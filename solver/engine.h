// One way of putting formulas to Z3. Each is exact: its models are models, and what it refutes is false.
#pragma once

#include "solver/solver.h"

#include <memory>

namespace gridproof::solver {

struct Budget {
    unsigned steps = 0;  ///< Z3's resource units, for each call.
    unsigned rounds = 0; ///< Of refinement, for each check.
    Solver::Deadline deadline;
};

class Engine {
public:
    virtual ~Engine() = default;

    virtual void add(Term formula) = 0;
    /// Whether all that was added can hold together with `extra`, which is not kept.
    virtual Solution check(Term extra, const Budget& budget) = 0;
};

/// Linear integer arithmetic, with lemmas for products and functions added as models call for them.
std::unique_ptr<Engine> linearEngine(Pool& pool);
/// Z3's own non-linear arithmetic.
std::unique_ptr<Engine> nonLinearEngine(Pool& pool);
/// Bit-vectors, each as narrow as its range allows.
std::unique_ptr<Engine> bitVectorEngine();

} // namespace gridproof::solver
