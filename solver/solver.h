// Decides formulas over terms. Cheap methods come first, and Z3 is not even started until they fail.
#pragma once

#include "solver/model.h"

#include <chrono>
#include <iosfwd>

namespace gridproof::solver {

enum class Answer { Unsatisfiable, Satisfiable, Unknown };

/// Budgets are counted in solver steps, so that answers are repeatable.
enum class Effort {
    Presolve, ///< No Z3.
    Brief,    ///< For a side query, which the caller can do without.
    Normal,
    Utmost,
};

struct Solution {
    Answer answer = Answer::Unknown;
    Model model; ///< If satisfiable.
};

class Solver {
public:
    using Deadline = std::chrono::steady_clock::time_point;

    explicit Solver(Deadline deadline = Deadline::max(), std::ostream* log = nullptr)
        : deadline_(deadline), log_(log) {}

    /// The model makes each of `objectives`, in order, as small as a bounded search can.
    Solution solve(Term formula, Effort effort, const Terms& objectives = {});
    bool refutes(Term formula, Effort effort) { return solve(formula, effort).answer == Answer::Unsatisfiable; }
    /// A repeatable measure of the effort so far, roughly in tenths of a millisecond.
    std::size_t work() const { return work_; }
    Deadline deadline() const { return deadline_; }
    bool isOutOfTime() const { return std::chrono::steady_clock::now() >= deadline_; }

private:
    Solution search(Term formula, Effort effort, const Terms& objectives, std::string& method) const;

    Solution trySmallSizes(Term formula, const Terms& objectives) const;

    Deadline deadline_;
    std::ostream* log_;
    mutable std::size_t work_ = 0;
};

} // namespace gridproof::solver
