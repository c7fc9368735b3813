// Loops. A trial iteration on placeholders gives the recurrences. Then the loop is either unrolled exactly, or its body
// is run once for a symbolic iteration number, which makes the cost independent of the trip count.
#include "encoder/executor.h"

namespace gridproof::encoder {
namespace {

using Form = Recurrence::Form;

/// No run lasts longer.
constexpr Range anyIteration{0, powerOfTwo(64)};
constexpr Range anyClock{0, powerOfTwo(100)};

constexpr unsigned fewIterations = 34, manyIterations = 130, cutAfter = 5;
constexpr std::size_t mostUnrolledSteps = 30'000, mostStepsInAll = 400'000, mostUnrolledAccesses = 600;

/// Takes out the edge that goes back to the header, if there is one.
template <typename Edges>
auto takeBackEdge(Edges& edges, ir::BlockId header) {
    std::optional<typename Edges::value_type> back;
    if (const auto found = std::ranges::find(edges, header, &Edges::value_type::target); found != edges.end()) {
        back = std::move(*found);
        edges.erase(found);
    }
    return back;
}

/// Visits the values that pass from one iteration to the next: the phis that matter, then the clocks.
template <typename Edge, typename Visit>
void forEachCarried(Edge& edge, const Visit& visit) {
    std::size_t index = 0;
    for (auto& phi : edge.phis)
        if (phi)
            visit(phi, index++);
    for (std::size_t clock = 0; clock < ClockCount; ++clock)
        visit(edge.state.clocks[clock], index++);
}

} // namespace

Executor::Edges Executor::runLoop(ir::LoopId loop, const Edge& incoming) {
    Edge entry = incoming;
    entry.from = enter(incoming);
    entry.condition = pool_.truth(true);
    if (entry.from->context->isContradictory())
        return {};
    summary_.hasLoops = true;

    const std::optional<Recurrences> recurrences = discover(loop, entry);
    if (!recurrences)
        return *unroll(loop, entry, 1, true);
    const Term known = terms_.facts & terms_.itemIsValid & scope_.start & entry.from->local & entry.state.assumed;
    const auto invariants = [&](bool infer) {
        return findInvariants(*recurrences, *entry.from->context, known, knowledge_, infer);
    };
    const Invariants plain = invariants(false);
    if (isWorthUnrolling(loop, *recurrences, plain)) {
        if (auto exits =
                unroll(loop, entry, settings_.precision >= Precision::Unrolled ? manyIterations : fewIterations, false))
            return *exits;
        notUnrolled_.emplace(loop, scope_.isTrial);
    }
    const bool isSolved = std::ranges::all_of(recurrences->variables,
                                              [](const Recurrence& one) { return static_cast<bool>(one.closed); });
    const ir::Loop& blocks = kernel_.loops[loop];
    const auto loadsWhatItWrites = [this](ir::ObjectId storage) { return structure_.contentsMatter(storage); };
    if (settings_.precision == Precision::Bounded &&
        steps_ + std::size_t{100} * (blocks.last - blocks.header) < mostStepsInAll &&
        (!isSolved || std::ranges::any_of(structure_.written(loop), loadsWhatItWrites)))
        return *unroll(loop, entry, cutAfter, true);
    return summarise(loop, entry, *recurrences, settings_.precision == Precision::Fast ? plain : invariants(true));
}

void Executor::forgetWrites(ir::LoopId loop, const Terms& clocks, Term guard) {
    for (const ir::ObjectId storage : structure_.written(loop))
        memory_.record(storage,
                       {.guard = guard, .clocks = clocks, .spansIntervals = structure_.has(loop, ir::Op::Sync)});
}

/// Runs the body for a symbolic iteration, which starts where `start` holds. The edges are from the entry's point.
Executor::Edges Executor::runIteration(ir::LoopId loop, Edge entry, Term start, Term iteration, bool isTrial) {
    const Scope outer = scope_;
    const Point* const outside = entry.from;
    entry.condition = start;
    Point* const header = enter(entry);
    scope_.start = outer.start & header->local;
    scope_.iterations.push_back(iteration);
    scope_.iterationStarts.push_back(entry.state.clocks);
    scope_.isTrial |= isTrial;
    header->local = header->relative = entry.condition = pool_.truth(true);
    entry.from = header;

    const auto before = memory_.mark();
    forgetWrites(loop, entry.state.clocks, scope_.start);
    Edges edges = runBlocks(loop, entry, kernel_.loops[loop].last);
    memory_.rewind(before);
    for (Edge& edge : edges) {
        edge.condition = conditionFrom(header, edge);
        edge.from = outside;
    }
    scope_ = outer;
    return edges;
}

/// Nothing if no second iteration can start.
std::optional<Recurrences> Executor::discover(ir::LoopId loop, const Edge& entry) {
    const ir::BlockId header = kernel_.loops[loop].header;
    std::vector<Recurrence> variables;
    for (std::size_t i = 0; i < entry.phis.size(); ++i) {
        const ir::ValueId phi = kernel_.blocks[header].instructions[i];
        if (entry.phis[i].isEmpty())
            continue;
        const Range type = rangeOf(phi);
        const Term initial = wrap(entry.phis[i], kernel_[phi].width, type.low < 0, entry.from->context.get());
        variables.push_back({kernel_[phi].width, type.low < 0,
                             pool_.variable("%" + std::to_string(phi), type, PlaceholderTag), initial});
    }
    for (std::size_t clock = 0; clock < ClockCount; ++clock)
        variables.push_back({0, false, pool_.variable("clock", anyClock, PlaceholderTag), entry.state.clocks[clock]});

    // Clocks that no Sync in the loop advances keep their values, so that loads can be traced through it.
    const bool synchronises = structure_.has(loop, ir::Op::Sync) || structure_.has(loop, ir::Op::WaitEvent) ||
                              (structure_.has(loop, ir::Op::Atomic) && structure_.hasHandshakes());
    const auto isHeld = [&](std::size_t index) { return variables[index].width == 0 && !synchronises; };
    Edge trial = entry;
    forEachCarried(
        trial, [&](Term& value, std::size_t index) { value = isHeld(index) ? value : variables[index].placeholder; });
    const Term iteration = pool_.variable("iteration", anyIteration, PlaceholderTag);
    const Checkpoint before = checkpoint();
    Edges edges = runIteration(loop, trial, pool_.truth(true), iteration, true);
    rewind(before);
    const auto back = takeBackEdge(edges, header);
    if (!back)
        return std::nullopt;
    forEachCarried(*back, [&](Term value, std::size_t index) {
        variables[index].next = isHeld(index) ? variables[index].placeholder : value;
    });
    return Recurrences(std::move(variables), iteration, back->condition);
}

bool Executor::isWorthUnrolling(ir::LoopId loop, const Recurrences& recurrences, const Invariants& invariants) const {
    if (invariants.lastIteration == 0)
        return true;
    if (notUnrolled_.contains({loop, scope_.isTrial}) || steps_ > mostStepsInAll)
        return false;
    const auto isIrregular = [](const Recurrence& variable) {
        return variable.form == Form::Geometric ||
               (variable.form == Form::Unknown && variable.width != 0 && collect(variable.next, Kind::Apply).empty());
    };
    // Halving, doubling and the like exhaust the range of a counter in a few steps.
    for (const Recurrence& variable : recurrences.variables)
        if (isIrregular(variable) && contains(recurrences.continues, variable.placeholder))
            return true;
    if (settings_.precision >= Precision::Unrolled)
        return invariants.lastIteration < manyIterations;
    if (invariants.lastIteration >= fewIterations)
        return false;
    const ir::Loop& blocks = kernel_.loops[loop];
    for (ir::BlockId block = blocks.header; block <= blocks.last; ++block)
        for (const ir::ValueId id : kernel_.blocks[block].instructions)
            if (kernel_[id].op >= ir::Op::Shl && kernel_[id].op <= ir::Op::AShr && structure_.matters(id) &&
                values_[kernel_[id].operands[1]] && recurrences.varies(values_[kernel_[id].operands[1]]))
                return true;
    return std::ranges::any_of(recurrences.variables,
                               [](const Recurrence& one) { return one.form == Form::Geometric; });
}

void Executor::noteExit(ir::LoopId loop, Edge& exit, Term iteration) const {
    if (exit.state.clocks.size() > ClockCount)
        exit.state.clocks[ClockCount + loop] = iteration;
}

/// Nothing if more than `most` iterations may run, unless those are to be cut off.
std::optional<Executor::Edges> Executor::unroll(ir::LoopId loop, const Edge& entry, unsigned most, bool cut) {
    const Checkpoint before = checkpoint();
    const std::size_t firstStep = steps_;
    Edges exits;
    std::optional<Edge> next = entry;
    for (unsigned iteration = 0; next && iteration < most; ++iteration) {
        if (!cut && iteration > 0 &&
            (steps_ - firstStep > mostUnrolledSteps ||
             summary_.accesses.size() - before.sizes[0] > mostUnrolledAccesses))
            break;
        Edges edges = runBlocks(loop, *next, kernel_.loops[loop].last);
        next = takeBackEdge(edges, entry.target);
        for (Edge& exit : edges) {
            noteExit(loop, exit, pool_.constant(iteration));
            exits.push_back(std::move(exit));
        }
    }
    if (next && !cut) {
        rewind(before);
        return std::nullopt;
    }
    for (Edge& exit : exits)
        if (next)
            exit.state.assumed = exit.state.assumed & !conditionFrom(entry.from, *next);
    return exits;
}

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
            Terms premises;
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

    // An iteration starts only if the first and the previous one went on. Closed forms can say so.
    Term start = actual(invariants.holds);
    Terms passed;
    for (const Term literal : conjuncts(invariants.continues)) {
        const auto isUnknown = [&](Term part) { return part != recurrences.iteration && recurrences.varies(part); };
        if (literal->size > 100 || std::ranges::any_of(collect(literal, Kind::Apply), isUnknown) ||
            std::ranges::any_of(collect(literal, Kind::Variable), isUnknown))
            continue;
        const auto at = [&](Term number) { return Substitution(recurrences.iteration, number)(literal); };
        const Context& before = *entry.from->context;
        const Term previous = at(iteration - 1);
        if (before.simplify(at(pool_.constant(-1))).isTrue())
            start = start & previous;
        else
            passed.push_back(previous);
        passed.push_back(before.simplify(at(pool_.constant(0))));
    }
    const Term reached = start & (isZero(iteration) | pool_.all(passed));
    knowledge_.attach(iteration, implies(entered, reached));
    for (std::size_t i = 0; i < values.size(); ++i)
        if (const Recurrence& variable = recurrences.variables[i]; variable.closed.isEmpty())
            knowledge_.attach(values[i],
                              implies(entered, start & implies(isZero(iteration), equal(values[i], variable.initial))));

    const std::size_t firstMeeting = summary_.meetings.size();
    Edges exits = runIteration(loop, first, start, iteration, false);
    const auto back = takeBackEdge(exits, entry.target);
    const Term continues = back ? back->condition : pool_.truth(false);

    // Work-items that meet inside the loop must enter it together and leave it together.
    std::set<std::pair<ir::Scope, unsigned>> teams;
    for (std::size_t i = firstMeeting; i < summary_.meetings.size(); ++i) {
        const ir::ValueId id = summary_.meetings[i].instruction;
        const auto& sync = std::get<ir::Sync>(kernel_[id].detail);
        if (!teams.emplace(sync.scope, sync.tile).second)
            continue;
        const Term team = sync.tile == 0
                              ? pool_.truth(true)
                              : equal(quotient(summary_.peer, sync.tile), quotient(terms_.lane(), sync.tile));
        Terms inner = outer.iterations;
        inner.push_back(iteration);
        summary_.agreements.push_back(
            {id, outer.start & entry.state.assumed, entry.from->local, outer.iterations, team});
        summary_.agreements.push_back({id, entered & start & entry.state.assumed, continues, inner, team});
    }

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
