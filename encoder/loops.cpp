// Loops. A trial iteration on placeholders gives the recurrences. Then the loop is either unrolled exactly, or its body
// is run once for a symbolic iteration number, which makes the cost independent of the trip count.
#include "encoder/executor.h"
#include "encoder/loop_edges.h"

namespace gridproof::encoder {
namespace {

using Form = Recurrence::Form;

/// No run lasts longer.
constexpr Range anyIteration{0, powerOfTwo(64)};
constexpr Range anyClock{0, powerOfTwo(100)};

constexpr unsigned fewIterations = 34, manyIterations = 130, cutAfter = 5;
constexpr std::size_t mostUnrolledSteps = 30'000, mostStepsInAll = 400'000, mostUnrolledAccesses = 600;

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
    solver::Solver solver(settings_.deadline);
    const auto invariants = [&](bool infer) {
        return findInvariants(*recurrences, *entry.from->context, known, knowledge_, infer ? &solver : nullptr);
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

} // namespace gridproof::encoder
