// What the engines share of Z3: its context, numbers, and a solver that keeps to a budget.
#pragma once

#include "solver/engine.h"

#include <z3++.h>

namespace gridproof::solver {

class Z3Session {
public:
    enum class Logic { Integers, BitVectors };
    explicit Z3Session(Logic logic);

    z3::context& context() const { return solver_.ctx(); }
    void add(const z3::expr& formula) { solver_.add(formula); }
    void set(const char* parameter, unsigned value) { solver_.set(parameter, value); }
    z3::expr fresh(const z3::sort& sort);
    z3::expr number(Integer value, const z3::sort& sort) const;
    /// A junction or a truth value, with its operands lowered by `lower`.
    z3::expr junction(Term condition, const std::function<z3::expr(Term)>& lower) const;
    Answer check(const z3::expr& extra, const Budget& budget);
    /// In the model of the last check. A bit-vector is read as unsigned.
    Integer value(const z3::expr& number) const;

private:
    z3::solver solver_;
    z3::model model_;
    int names_ = 0;
    unsigned steps_ = 0;
};

} // namespace gridproof::solver
