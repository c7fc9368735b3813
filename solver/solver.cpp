#include "solver/solver.h"

#include "solver/context.h"
#include "solver/engine.h"
#include "solver/presolve.h"
#include "solver/rewrite.h"

#include <fmt/format.h>

#include <ostream>

namespace gridproof::solver {
namespace {

enum class Method { SmallSizes, Cases, Linear, Bits, NonLinear };

struct Attempt {
    Effort from;
    Method method;
    unsigned steps;
    unsigned rounds;
    bool onlyForBitLogic = false;
};

constexpr std::array attempts{
    Attempt{Effort::Presolve, Method::Cases, 4'000, 0},      Attempt{Effort::Brief, Method::Bits, 300'000, 1, true},
    Attempt{Effort::Brief, Method::Cases, 30'000, 0},        Attempt{Effort::Brief, Method::Linear, 8'000, 12},
    Attempt{Effort::Brief, Method::SmallSizes, 0, 0},        Attempt{Effort::Normal, Method::Cases, 200'000, 0},
    Attempt{Effort::Normal, Method::Bits, 400'000, 1},       Attempt{Effort::Normal, Method::Linear, 100'000, 40},
    Attempt{Effort::Utmost, Method::Cases, 800'000, 0},      Attempt{Effort::Utmost, Method::Bits, 8'000'000, 1},
    Attempt{Effort::Utmost, Method::NonLinear, 300'000, 20}, Attempt{Effort::Utmost, Method::Linear, 1'000'000, 200},
};
constexpr std::array methodNames{"small sizes", "cases", "linear", "bit-vectors", "non-linear"};

constexpr std::size_t mostProbedVariables = 40;

constexpr unsigned fewBits = 36;
constexpr unsigned shrinkingSteps = 100'000;
constexpr int shrinkingChecks = 120;

/// Lowers each objective in turn: first to its least value, then by halving its bit length, then the gap itself.
void shrink(Engine& engine, Solution& best, const Terms& objectives, const Budget& budget, int checks) {
    for (const Term objective : objectives) {
        const Integer least = objective->range.low;
        for (Integer low = 0, high = best.model[objective] - least; low < high && checks > 0; --checks) {
            const Integer middle = low == 0         ? 0
                                   : high > 4 * low ? powerOfTwo((bitLength(low) + bitLength(high)) / 2 - 1)
                                                    : (low + high) / 2;
            Solution smaller = engine.check(objective <= least + middle, budget);
            if (smaller.answer == Answer::Satisfiable) {
                best = std::move(smaller);
                high = best.model[objective] - least;
            } else {
                low = middle + 1;
                checks -= smaller.answer == Answer::Unknown ? 15 : 0;
            }
        }
        engine.add(objective <= best.model[objective]);
    }
}

/// The formula has bit logic or products, and few bits in its unknowns.
bool suitsBits(Term formula) {
    unsigned bits = 0;
    bool hasLogic = !isLinear(formula);
    walk(formula, [&](Term part) {
        hasLogic |= part.is(Kind::BitAnd);
        if (part.is(Kind::Variable) || part.is(Kind::Apply))
            bits += bitLength(part->range.high - part->range.low);
        return true;
    });
    return hasLogic && bits <= fewBits;
}

/// Tries giving each unknown in turn the value nearest 0 that bounds allow, which satisfies most launches.
std::optional<Model> probe(Term formula) {
    const Terms variables = collect(formula, Kind::Variable);
    if (variables.size() > mostProbedVariables)
        return std::nullopt;
    Context context;
    context.assume(formula);
    Model model;
    for (const Term variable : variables) {
        const Range range = context.range(variable);
        if (context.isContradictory() || range.isEmpty())
            return std::nullopt;
        const Integer value = std::clamp<Integer>(0, range.low, range.high);
        model.set(variable, value);
        context.assume(equal(variable, value));
    }
    for (const Term call : collect(formula, Kind::Apply)) {
        Model::Point point{call->symbol, {}};
        for (const Term argument : call->operands)
            point.second.push_back(model[argument]);
        const Range range = context.range(call);
        model.set(std::move(point), range.isEmpty() ? call->range.low : std::clamp<Integer>(0, range.low, range.high));
    }
    return model[formula] != 0 ? std::optional(model) : std::nullopt;
}

} // namespace

/// Most defects show at small sizes, and with the sizes fixed most products are linear.
Solution Solver::trySmallSizes(Term formula, const Terms& objectives) const {
    TermSet factors;
    walk(formula, [&factors](Term part) {
        if (part.is(Kind::Product))
            walk(part, factors, [](Term) { return true; });
        else if (part.is(Kind::Quotient) || part.is(Kind::Modulo) || part.is(Kind::Power))
            walk(part->operands.back(), factors, [](Term) { return true; });
        return true;
    });
    Terms sizes = collect(formula, Kind::Variable);
    std::erase_if(sizes, [&factors](Term variable) { return variable->tags != 0 || !factors.contains(variable); });
    for (const Integer step : {0, 1, 2, 4}) {
        Context context;
        context.assume(formula);
        Terms fixed;
        for (const Term size : sizes) {
            const Range range = context.range(size);
            if (context.isContradictory() || range.isEmpty())
                break;
            context.assume(fixed.emplace_back(
                equal(size, std::min(std::clamp<Integer>(0, range.low, range.high) + step, range.high))));
        }
        std::string method;
        if (!sizes.empty() && fixed.size() == sizes.size())
            if (Solution found = search(formula & formula->pool->all(fixed), Effort::Brief, objectives, method);
                found.answer == Answer::Satisfiable)
                return found;
    }
    return {};
}

Solution Solver::search(Term formula, Effort effort, const Terms& objectives, std::string& method) const {
    if (objectives.empty() && effort != Effort::Presolve)
        if (std::optional<Model> model = probe(formula))
            return {Answer::Satisfiable, std::move(*model)};
    const Presolved presolved = presolve(formula);
    if (presolved.formula.isFalse())
        return {Answer::Unsatisfiable, {}};
    if (log_ != nullptr && effort != Effort::Presolve)
        *log_ << "  presolved: " << toString(presolved.formula) << '\n';
    Pool& pool = *formula->pool;
    for (const Attempt& attempt : attempts) {
        if (attempt.from > effort || isOutOfTime())
            continue;
        if ((attempt.method == Method::NonLinear && isLinear(presolved.formula)) ||
            (attempt.onlyForBitLogic && !suitsBits(presolved.formula)))
            continue;
        work_ += 10 + attempt.steps / (attempt.method == Method::Linear ? 100 : 1000);
        method = methodNames[static_cast<std::size_t>(attempt.method)];
        if (attempt.method == Method::Cases) {
            if (refuteByCases(presolved.formula, static_cast<int>(attempt.steps), deadline_))
                return {Answer::Unsatisfiable, {}};
            continue;
        }
        Terms translated;
        for (const Term objective : objectives)
            translated.push_back(presolved.translate(objective));
        const auto completed = [&presolved](Solution solution) {
            for (const auto& [variable, definition] : presolved.definitions)
                solution.model.define(variable, definition);
            return solution;
        };
        if (attempt.method == Method::SmallSizes) {
            if (Solution solution = trySmallSizes(presolved.formula, translated);
                solution.answer == Answer::Satisfiable)
                return completed(std::move(solution));
            continue;
        }
        try {
            const auto engine = attempt.method == Method::Bits     ? bitVectorEngine()
                                : attempt.method == Method::Linear ? linearEngine(pool)
                                                                   : nonLinearEngine(pool);
            const Budget budget{attempt.steps, attempt.rounds, deadline_};
            engine->add(presolved.formula);
            Solution solution = engine->check(pool.truth(true), budget);
            if (solution.answer == Answer::Unknown)
                continue;
            if (solution.answer == Answer::Satisfiable)
                shrink(*engine, solution, translated,
                       {std::min(budget.steps, shrinkingSteps), budget.rounds, deadline_},
                       attempt.method == Method::Linear || suitsBits(presolved.formula) ? shrinkingChecks
                                                                                        : shrinkingChecks / 4);
            return completed(std::move(solution));
        } catch (const Overflow&) {
            method = "overflow";
        }
    }
    return {};
}

Solution Solver::solve(Term formula, Effort effort, const Terms& objectives) {
    if (formula.isFalse())
        return {Answer::Unsatisfiable, {}};
    const auto start = std::chrono::steady_clock::now();
    if (log_ != nullptr)
        *log_ << "query " << toString(formula) << '\n';
    ++work_;
    std::string method = "presolving";
    Solution solution;
    try {
        solution = search(formula, effort, objectives, method);
    } catch (const Overflow&) {
        method = "overflow";
    }
    if (log_ != nullptr) {
        constexpr std::array answers{"unsatisfiable", "satisfiable", "unknown"};
        const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
        *log_ << fmt::format("  {} by {} in {:.2f} ms\n", answers[static_cast<std::size_t>(solution.answer)], method,
                             time.count());
    }
    return solution;
}

} // namespace gridproof::solver
