// Values for variables and unknown functions, and the exact value of any term under them.
#pragma once

#include "solver/term.h"

#include <map>

namespace gridproof::solver {

class Model {
public:
    using Point = std::pair<Symbol, std::vector<Integer>>;

    void set(Term variable, Integer value) { values_[variable] = value; }
    /// The first value given to a point stays.
    void set(Point point, Integer value) { points_.emplace(std::move(point), value); }
    /// The variable has whatever value the term has.
    void define(Term variable, Term term) { definitions_[variable] = term; }

    /// Conditions give 0 or 1. What has no value takes the one nearest 0 in its range. Set all values first.
    Integer operator[](Term term) const;

private:
    Integer compute(Term term) const;

    mutable TermMap<Integer> values_;
    TermMap<Term> definitions_;
    std::map<Point, Integer> points_;
};

} // namespace gridproof::solver
