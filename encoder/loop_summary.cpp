// Runs the body of a loop once, for a symbolic iteration, and works out the values with which the loop is left.
#include "encoder/executor.h"
#include "encoder/loop_edges.h"

namespace gridproof::encoder {
namespace {

constexpr std::uint32_t largestRelatedStep = 80;

} // namespace

Term Executor::unknownValue(const Recurrences& recurrences, const Recurrence& variable, Term iteration,
                            const Scope& outer) {
    const std::size_t fromEnd = &recurrences.variables.back() - &variable;
    const bool isGroupClock = variable.width == 0 && ClockCount - 1 - fromEnd <= GroupImage;
    Terms arguments;
    if (isGroupClock && settings_.convergent) {
        arguments = outer.iterations;
        arguments.insert(arguments.end(), terms_.item.group.begin(), terms_.item.group.end());
    } else {
        arguments = recurrences.inputsOf(variable.placeholder);
    }
    // In a trial this function is a stand-in, which must not pass for a constant of the loop around it.
    if (outer.isTrial)
        arguments.insert(arguments.end(), outer.iterations.begin(), outer.iterations.end());
    arguments.push_back(iteration);
    return pool_.apply(pool_.function(toString(variable.placeholder), variable.placeholder->range),
                       std::move(arguments));
}

/// A clock only advances: by at least `next - start` in each iteration.
void Executor::orderClock(Term start, Term next, Term initial, Term last) {
    if (!start.is(Kind::Apply))
        return;
    const Term step = next - start;
    const solver::Symbol trips = last.is(Kind::Apply) && settings_.convergent ? last->symbol : start->symbol;
    const Integer least = std::max<Integer>(step->range.low, 0);
    const auto isFormal = [&start](Term variable) {
        return variable->tags == 0 || std::ranges::count(start->operands, variable) != 0;
    };
    const bool isGeneral =
        std::ranges::all_of(collect(step, Kind::Variable), isFormal) &&
        std::ranges::all_of(start->operands, [](Term one) { return one.is(Kind::Variable) || one.isConstant(); });
    knowledge_.attach(start, implies(scope_.start, start >= initial + start->operands.back() * least));
    knowledge_.addLemmas(
        {start->symbol}, {.pair = [=](Term earlier, Term later) {
            const Term passed = later->operands.back() - earlier->operands.back();
            // Facts about "the iteration before" mention iteration -1, which means nothing.
            Terms premises{earlier->operands.back() >= 0};
            Substitution actual;
            for (std::size_t i = 0; i < start->operands.size(); ++i) {
                actual.set(start[i], earlier[i]);
                if (i + 1 < start->operands.size())
                    premises.push_back(equal(earlier[i], later[i]));
            }
            const Term advanced = later >= earlier + passed * least;
            const Term end = later->operands.back();
            const bool isLast =
                end.is(Kind::Apply) && end->symbol == trips && earlier->operands.back().is(Kind::Variable);
            return implies(
                start->pool->all(premises),
                (isLast ? passed >= 0 : start->pool->truth(true)) &
                    implies(passed > 0, isGeneral ? advanced & (later >= earlier + actual(step) + (passed - 1) * least)
                                                  : advanced));
        }});
}

/// The iteration in which the loop is left. `reached` holds at the start of every iteration that runs.
Term Executor::lastIteration(const Recurrences& recurrences, Term iteration, Term continues, Term reached,
                             const Scope& outer) {
    // With conditions a - s*k >= 0 alone, it is the first k at which one fails.
    Term count;
    Terms fixed;
    bool isLinear = true;
    for (const Term literal : conjuncts(continues)) {
        if (!contains(literal, iteration)) {
            fixed.push_back(literal);
            continue;
        }
        const auto [slope, rest] = factorOut(literal.is(Kind::NonNegative) ? literal[0] : iteration, iteration);
        isLinear &= slope.isConstant() && slope->value < 0 && !contains(rest, iteration);
        if (isLinear) {
            const Term own = maximum(quotient(rest, -slope) + 1, pool_.constant(0));
            count = count ? minimum(count, own) : own;
        }
    }
    if (isLinear && count)
        return choose(pool_.all(fixed), count, pool_.constant(0));

    Terms arguments = recurrences.inputsOf(recurrences.continues);
    if (outer.isTrial)
        arguments.insert(arguments.end(), outer.iterations.begin(), outer.iterations.end());
    const Term last = pool_.apply(pool_.function("trips", iteration->range), std::move(arguments));
    const Term entered = scope_.start, repeated = entered & (last > 0);
    Substitution atLast(iteration, last), atPrevious(iteration, last - 1), atFirst(iteration, pool_.constant(0));
    // This is where termination is assumed, and only for what comes after the loop.
    knowledge_.attach(last, implies(entered, knowledge_.instantiate(atLast, reached & !continues, entered)) &
                                implies(repeated, knowledge_.instantiate(atPrevious, continues, repeated) &
                                                      knowledge_.instantiate(atFirst, continues, entered)));
    return last;
}

/// Work-items that meet inside a loop must enter it together and leave it together.
void Executor::requireAgreement(std::size_t firstMeeting, Agreement agreement) {
    std::set<std::pair<ir::Scope, unsigned>> teams;
    for (std::size_t i = firstMeeting; i < summary_.meetings.size(); ++i) {
        agreement.instruction = summary_.meetings[i].instruction;
        const auto& sync = std::get<ir::Sync>(kernel_[agreement.instruction].detail);
        agreement.includesPeer = sync.tile == 0
                                     ? pool_.truth(true)
                                     : equal(quotient(summary_.peer, sync.tile), quotient(terms_.lane(), sync.tile));
        if (teams.emplace(sync.scope, sync.tile).second)
            summary_.agreements.push_back(agreement);
    }
}

/// A variable with no closed form is at least known to be one step on from its previous value.
void Executor::relateToPrevious(const Repetition& repetition, Term iteration, Term entered) {
    const Term repeated = entered & (iteration > 0);
    Substitution atPrevious(iteration, iteration - 1);
    std::vector<std::pair<Term, Term>> facts;
    for (const auto& [value, next] : repetition.steps)
        if (next->size + repetition.continues->size < largestRelatedStep)
            facts.emplace_back(value, equal(value, knowledge_.instantiate(atPrevious, next, repeated)) &
                                          knowledge_.instantiate(atPrevious, repetition.continues, repeated));
    for (const auto& [value, fact] : facts)
        knowledge_.attach(value, implies(repeated, fact));
}

Executor::Edges Executor::summarise(ir::LoopId loop, const Edge& entry, const Recurrences& recurrences,
                                    const Invariants& invariants) {
    const Scope outer = scope_;
    const Term entered = outer.start & entry.from->local;
    const Term iteration = pool_.variable("k" + std::to_string(summary_.iterationVariables.size()),
                                          {0, std::max<Integer>(invariants.lastIteration, 1)}, IterationTag);
    summary_.iterationVariables.push_back(iteration);

    Substitution actual(recurrences.iteration, iteration);
    Terms values;
    for (const Recurrence& variable : recurrences.variables) {
        values.push_back(variable.closed ? Substitution(recurrences.iteration, iteration)(variable.closed)
                                         : unknownValue(recurrences, variable, iteration, outer));
        if (variable.closed.isEmpty())
            actual.set(variable.placeholder, values.back());
    }
    Edge first = entry;
    forEachCarried(first, [&values](Term& value, std::size_t index) { value = values[index]; });

    const auto [always, afterFirst] = passedConditions(recurrences, invariants, *entry.from->context, iteration);
    const Term start = actual(invariants.holds) & always;
    const Term reached = start & (isZero(iteration) | afterFirst);
    knowledge_.attach(iteration, implies(entered, reached));
    for (std::size_t i = 0; i < values.size(); ++i)
        if (const Recurrence& variable = recurrences.variables[i]; variable.closed.isEmpty())
            knowledge_.attach(values[i],
                              implies(entered, start & implies(isZero(iteration), equal(values[i], variable.initial))));

    const std::size_t firstMeeting = summary_.meetings.size();
    Edges exits = runIteration(loop, first, start, iteration, false);
    const auto back = takeBackEdge(exits, entry.target);
    const Term continues = back ? back->condition : pool_.truth(false);

    Terms inner = outer.iterations;
    inner.push_back(iteration);
    requireAgreement(firstMeeting, {ir::none, outer.start & entry.state.assumed, entry.from->local, outer.iterations});
    requireAgreement(firstMeeting, {ir::none, entered & start & entry.state.assumed, continues, inner});

    Repetition repetition{continues};
    if (back)
        forEachCarried(*back, [&](Term next, std::size_t index) {
            if (const Recurrence& variable = recurrences.variables[index];
                variable.closed.isEmpty() && variable.width != 0)
                repetition.steps.emplace_back(values[index], variable.wrapped(next));
        });
    if (settings_.precision > Precision::Fast && !outer.isTrial)
        relateToPrevious(repetition, iteration, entered);
    summary_.repetitions[iteration] = std::move(repetition);

    scope_.start = entered;
    const Term last = entry.from->context->simplify(
        back ? lastIteration(recurrences, iteration, continues, reached, outer) : pool_.constant(0));
    for (std::size_t clock = 0; back && clock <= GroupImage; ++clock)
        if (recurrences.variables[values.size() - ClockCount + clock].closed.isEmpty())
            orderClock(first.state.clocks[clock], back->state.clocks[clock], entry.state.clocks[clock], last);
    scope_ = outer;

    Substitution atExit(iteration, last);
    const auto finish = [&](Term& term) { term = term ? knowledge_.instantiate(atExit, term, entered) : term; };
    for (Edge& exit : exits) {
        std::ranges::for_each(exit.phis, finish);
        std::ranges::for_each(exit.state.clocks, finish);
        finish(exit.state.assumed);
        exit.condition = exits.size() == 1 ? pool_.truth(true) : exit.condition;
        finish(exit.condition);
        noteExit(loop, exit, last);
        forgetWrites(loop, exit.state.clocks, entered & exit.condition);
    }
    return exits;
}

} // namespace gridproof::encoder
