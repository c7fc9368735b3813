#include "solver/z3_session.h"

namespace gridproof::solver {
namespace {

/// A context takes longer to make than most kernels take to prove, and as long again to destroy. So a process makes one
/// when it first needs it, and keeps it.
z3::context& processContext() {
    static auto* const context = new z3::context();
    return *context;
}

} // namespace

Z3Session::Z3Session(Logic logic)
    : solver_(logic == Logic::Integers ? z3::solver(processContext(), z3::solver::simple())
                                       : z3::solver(processContext(), "QF_FD")),
      model_(processContext()) {
    solver_.set("ctrl_c", false);
}

z3::expr Z3Session::fresh(const z3::sort& sort) { return context().constant(context().int_symbol(names_++), sort); }

z3::expr Z3Session::number(Integer value, const z3::sort& sort) const {
    if (sort.is_bv() && value < 0)
        return -number(-value, sort);
    if (value == static_cast<std::int64_t>(value))
        return {context(), Z3_mk_int64(context(), static_cast<std::int64_t>(value), sort)};
    return {context(), Z3_mk_numeral(context(), gridproof::toString(value).c_str(), sort)};
}

z3::expr Z3Session::junction(Term condition, const std::function<z3::expr(Term)>& lower) const {
    if (condition.is(Kind::Truth))
        return context().bool_val(condition.isTrue());
    z3::expr_vector operands(context());
    for (const Term operand : condition->operands)
        operands.push_back(lower(operand));
    return condition.is(Kind::All) ? z3::mk_and(operands) : z3::mk_or(operands);
}

Answer Z3Session::check(const z3::expr& extra, const Budget& budget) {
    using std::chrono::milliseconds;
    const auto left = std::chrono::duration_cast<milliseconds>(budget.deadline - std::chrono::steady_clock::now());
    if (left.count() <= 0)
        return Answer::Unknown;
    if (steps_ != budget.steps) {
        steps_ = budget.steps;
        z3::params limits(context());
        limits.set("rlimit", budget.steps);
        // Z3 does not count all its work, so a generous time limit stands behind the count of steps.
        limits.set("timeout", static_cast<unsigned>(std::min<std::int64_t>(left.count(), 200 + budget.steps / 200)));
        solver_.set(limits);
    }
    z3::expr_vector assumptions(context());
    if (!extra.is_true()) {
        assumptions.push_back(fresh(context().bool_sort()));
        solver_.add(z3::implies(assumptions.back(), extra));
    }
    try {
        const z3::check_result result = solver_.check(assumptions);
        if (result == z3::sat)
            model_ = solver_.get_model();
        return result == z3::sat ? Answer::Satisfiable : result == z3::unsat ? Answer::Unsatisfiable : Answer::Unknown;
    } catch (const z3::exception&) {
        return Answer::Unknown; // A budget that runs out in a preprocessing step throws.
    }
}

Integer Z3Session::value(const z3::expr& number) const {
    const z3::expr numeral = model_.eval(number, true);
    if (std::int64_t small = 0; Z3_get_numeral_int64(context(), numeral, &small))
        return small;
    const std::string digits = Z3_get_numeral_string(context(), numeral);
    Integer result = 0;
    for (const char digit : digits)
        if (digit != '-')
            result = checkedAdd(checkedMultiply(result, 10), digit - '0');
    return digits[0] == '-' ? -result : result;
}

} // namespace gridproof::solver
