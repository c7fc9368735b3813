// Walks the blocks in order, keeps the condition under which each is reached, and evaluates pure instructions.
#include "encoder/executor.h"

#include "ir/evaluate.h"

namespace gridproof::encoder {
namespace {

using ir::Op;

constexpr std::size_t mostSquares = 4;

/// A larger term, as a hash makes, is replaced by an unknown function with the same range.
constexpr std::uint32_t largestFastTerm = 400, largestTerm = 30'000;

} // namespace

Executor::Executor(const ir::Kernel& kernel, const ir::Launch& launch, LaunchTerms& terms, Knowledge& knowledge,
                   const Settings& settings)
    : kernel_(kernel), launch_(launch), terms_(terms), knowledge_(knowledge), pool_(knowledge.pool),
      settings_(settings),
      structure_(kernel, launch, settings.checks.allowSameValueWrites && settings.precision > Precision::Fast),
      values_(kernel.instructions.size()), memory_(kernel, structure_, terms, knowledge, settings),
      floats_(kernel, values_, terms.facts, knowledge) {}

Summary Executor::run(ir::BlockId last) {
    const Term yes = pool_.truth(true);
    const auto root = std::make_shared<Context>();
    root->assume(terms_.facts & terms_.itemIsValid);
    points_.push_back({.relative = yes, .local = yes, .context = root});
    scope_.start = summary_.assumed = yes;
    summary_.peer = pool_.variable("peer", {0, std::max(terms_.subGroupSize, 2U) - 1}, PeerTag);

    for (unsigned d = 0; d < 3; ++d) {
        summary_.stranger.group[d] = pool_.variable("other group", terms_.item.group[d]->range, PeerTag);
        summary_.stranger.local[d] = pool_.variable("other local", terms_.item.local[d]->range, PeerTag);
    }
    for (const ir::Space space : {ir::Space::Local, ir::Space::Global})
        summary_.isHandedOver[static_cast<std::size_t>(space)] = structure_.isHandedOver(space);

    const bool leavesLoops = std::ranges::any_of(kernel_.instructions, [](const ir::Instruction& instruction) {
        return instruction.op == Op::Sync && !std::get<ir::Sync>(instruction.detail).leftLoops.empty();
    });
    const State start{Terms(ClockCount + (leavesLoops ? kernel_.loops.size() : 0), pool_.constant(0)), yes};
    Edges exits = runBlocks(ir::none, {&points_.back(), yes, 0, {}, start}, last);
    std::erase_if(exits, [](const Edge& edge) { return edge.target != ir::none; });
    summary_.finalClocks = exits.empty() ? start.clocks : merge(exits).state.clocks;
    return std::move(summary_);
}

/// Runs the blocks of one iteration of a loop, or of the kernel, and gives the edges that leave them.
Executor::Edges Executor::runBlocks(ir::LoopId region, Edge entry, ir::BlockId last) {
    std::map<ir::BlockId, Edges> waiting;
    Edges leaving;
    const ir::BlockId first = entry.target;
    const auto leave = [&](Edge edge) {
        if (!edge.condition.isFalse())
            (edge.target > first && edge.target <= last ? waiting[edge.target] : leaving).push_back(std::move(edge));
    };
    runBlock(entry, leave);
    while (!waiting.empty()) {
        entry = merge(waiting.extract(waiting.begin()).mapped());
        if (const ir::LoopId loop = kernel_.blocks[entry.target].loop; loop != region)
            std::ranges::for_each(runLoop(loop, entry), leave);
        else
            runBlock(entry, leave);
    }
    return leaving;
}

Term Executor::conditionFrom(const Point* ancestor, const Edge& edge) {
    Terms conditions{edge.condition};
    for (const Point* point = edge.from; point != ancestor; point = point->parent)
        conditions.push_back(point->relative);
    return edge.condition->pool->all(conditions);
}

/// One edge, from the nearest common dominator, that stands for all of these.
Executor::Edge Executor::merge(const Edges& edges) const {
    Edge merged = edges.back();
    if (edges.size() == 1)
        return merged;
    for (const Edge& edge : edges)
        for (const Point* other = edge.from; other != merged.from;)
            (other->depth > merged.from->depth ? other : merged.from) =
                (other->depth > merged.from->depth ? other : merged.from)->parent;
    Terms conditions{conditionFrom(merged.from, edges.back())};
    for (auto edge = edges.rbegin() + 1; edge != edges.rend(); ++edge) {
        const Term taken = conditions.emplace_back(conditionFrom(merged.from, *edge));
        for (std::size_t i = 0; i < merged.phis.size(); ++i)
            if (merged.phis[i])
                merged.phis[i] = choose(taken, edge->phis[i], merged.phis[i]);
        for (std::size_t i = 0; i < merged.state.clocks.size(); ++i)
            merged.state.clocks[i] = choose(taken, edge->state.clocks[i], merged.state.clocks[i]);
        merged.state.assumed = choose(taken, edge->state.assumed, merged.state.assumed);
    }
    const bool certain = merged.target != ir::none && structure_.alwaysReaches(merged.from->block, merged.target);
    merged.condition = certain ? pool_.truth(true) : pool_.any(conditions);
    return merged;
}

Executor::Point* Executor::enter(const Edge& edge) {
    Point point{edge.from,         edge.from->depth + 1, edge.target, edge.condition, edge.from->local & edge.condition,
                edge.from->context};
    if (!edge.condition.isTrue()) {
        const auto narrowed = std::make_shared<Context>(*point.context);
        narrowed->assume(edge.condition);
        point.context = narrowed;
    }
    return &points_.emplace_back(std::move(point));
}

void Executor::runBlock(const Edge& entry, const std::function<void(Edge)>& leave) {
    if (std::chrono::steady_clock::now() > settings_.deadline)
        throw OutOfTime();
    point_ = enter(entry);
    context_ = point_->context.get();
    if (context().isContradictory())
        return;
    state_ = entry.state;
    const ir::Block& block = kernel_.blocks[entry.target];
    steps_ += block.instructions.size() + 1;
    for (std::size_t i = 0; i < block.instructions.size(); ++i) {
        if (i < entry.phis.size())
            values_[block.instructions[i]] = entry.phis[i];
        else
            execute(block.instructions[i]);
    }

    const Term yes = pool_.truth(true);
    if (block.successors.empty())
        leave({point_, yes, ir::none, {}, state_});
    const Term taken = block.successors.size() == 2 ? context().simplify(isSet(values_[block.condition])) : yes;
    for (const ir::BlockId successor : block.successors) {
        Edge edge{point_, successor == block.successors[0] ? taken : !taken, successor, {}, state_};
        if (Term& held = edge.state.clocks[HeldLock]; held.is(Kind::Sum) || held.is(Kind::Choose)) {
            Context along(context());
            along.assume(edge.condition);
            held = along.simplify(held);
        }
        const ir::Block& next = kernel_.blocks[successor];
        const auto position = std::ranges::find(next.predecessors, entry.target) - next.predecessors.begin();
        for (const ir::ValueId phi : next.instructions) {
            if (kernel_[phi].op != Op::Phi)
                break;
            edge.phis.push_back(structure_.matters(phi) ? values_[kernel_[phi].operands[position]] : Term());
        }
        leave(std::move(edge));
    }
}

void Executor::execute(ir::ValueId id) {
    const ir::Instruction& instruction = kernel_[id];
    switch (instruction.op) {
    case Op::Access: return access(id);
    case Op::ImageAccess: return accessImage(id);
    case Op::Store:
    case Op::Copy:
    case Op::Fill: return store(id);
    case Op::Atomic: values_[id] = atomic(id); return;
    case Op::AsyncCopy: return asyncCopy(id);
    case Op::WaitEvent: return wait(id);
    case Op::Sync: return synchronise(id);
    case Op::Assume: return assume(id);
    case Op::Fence: summary_.fences.push_back({moment(), id, summary_.accesses.size()}); return;
    case Op::Forget:
        for (const ir::ObjectId object : structure_.targets(instruction.operands[0]))
            memory_.record(object, {.guard = guard(), .clocks = state_.clocks});
        return;
    case Op::Assert:
        summary_.failedAssertions.push_back({id, moment().guard & !isSet(values_[instruction.operands[0]])});
        return;
    case Op::Unmodelled:
        summary_.unmodelled.push_back({id, moment().guard, std::get<std::string>(instruction.detail)});
        break;
    default: break;
    }
    if (!structure_.matters(id))
        return;
    Term value;
    try {
        value = evaluate(id);
        if (instruction.op == Op::Mul) {
            value = terms_.withGroupStart(value);
            const Term a = values_[instruction.operands[0]], b = values_[instruction.operands[1]];
            // The product of neighbours is not negative, which its monomials do not show.
            if (const Term gap = a - b; gap.isConstant() && magnitude(gap->value) <= 1 && value == a * b)
                value->range = value->range.meet({0, solver::infinity});
            if (a->tags != 0 && (a - b).isConstant() && !scope_.isTrial && summary_.squares.size() < mostSquares)
                summary_.squares.emplace_back(a, b);
        }
    } catch (const solver::Overflow&) {
        value = fresh(id, false);
    }
    if (value->size > (settings_.precision == Precision::Fast ? largestFastTerm : largestTerm)) {
        const Range type = rangeOf(id), known = context().range(value);
        const bool fits =
            !known.isEmpty() && (type.contains(known) || Range::ofWidth(instruction.width, false).contains(known));
        value = knowledge_.opaque("large", {value}, fits ? known : type);
    }
    values_[id] = value;
}

Term Executor::evaluate(ir::ValueId id) {
    const ir::Instruction& instruction = kernel_[id];
    Terms operands;
    for (const ir::ValueId operand : instruction.operands)
        operands.push_back(values_[operand]);
    if (ir::isIntegerOperation(instruction.op))
        return orUndefined(id, machineOperation(instruction.op, instruction.width,
                                                kernel_[instruction.operands[0]].width, operands, context()));
    const auto index = static_cast<std::uint32_t>(instruction.immediate);
    switch (instruction.op) {
    case Op::Constant: return pool_.constant(wrapTo(instruction.immediate, instruction.width, instruction.width > 1));
    case Op::Scalar: return terms_.scalars[index];
    case Op::Object: return choose(terms_.objects[index].isNull, pool_.constant(ir::nullObject), pool_.constant(index));
    case Op::Query: return terms_.query(std::get<ir::Query>(instruction.detail), index);
    case Op::Other: return scope_.iterations.empty() ? asStranger(operands[0]) : fresh(id, false);
    case Op::Undefined: return fresh(id, true);
    case Op::Float: return orUndefined(id, floats_.evaluate(id, context()));
    case Op::Load: return load(id);
    case Op::Collective: return collective(id);
    case Op::AddressOf: {
        const auto address = [this](ir::ObjectId object) {
            const ir::ObjectId storage = terms_.objects[object].storage;
            return object == ir::nullObject
                       ? pool_.constant(0)
                       : terms_.objects[storage].displacement + terms_.objects[object].start + ir::baseAddress(storage);
        };
        return perObject(instruction.operands[0], address, fresh(id, false));
    }
    case Op::ImageExtent:
        return perObject(
            instruction.operands[0], [&](ir::ObjectId image) { return terms_.objects[image].extents[index]; },
            fresh(id, false));
    case Op::Texel: {
        const Term texel = knowledge_.opaque("texel" + std::to_string(index) + "." + std::to_string(instruction.width),
                                             operands, rangeOf(id));
        // A witness can only say what a work-item sees.
        if (settings_.precision > Precision::Fast)
            knowledge_.attach(texel, equal(texel, fresh(id, true)));
        return texel;
    }
    default: return fresh(id, false);
    }
}

Term Executor::asStranger(Term term) const {
    Substitution stranger;
    for (std::size_t i = 0; i < 6; ++i)
        stranger.set(terms_.item.ids()[i], summary_.stranger.ids()[i]);
    for (unsigned d = 0; d < 3; ++d)
        if (terms_.groupStart[d].is(Kind::Variable))
            stranger.set(terms_.groupStart[d], summary_.stranger.group[d] * terms_.local[d]);
    return stranger(term);
}

Term Executor::orUndefined(ir::ValueId id, Partial result) {
    const Term defined = context().simplify(result.defined);
    return defined.isTrue() ? result.value : choose(defined, result.value, fresh(id, true));
}

/// A value of which nothing is known, for each work-item and iteration.
Term Executor::fresh(ir::ValueId id, Range range, bool isChoice) {
    const solver::Symbol function = pool_.function("%" + std::to_string(id), range);
    if (isChoice)
        knowledge_.origins[function] = {.place = Origin::Place::Result, .width = kernel_[id].width, .instruction = id};
    Terms arguments = terms_.item.ids();
    arguments.insert(arguments.end(), scope_.iterations.begin(), scope_.iterations.end());
    return pool_.apply(function, std::move(arguments));
}

Range Executor::rangeOf(ir::ValueId id) const {
    return Range::ofWidth(kernel_[id].width, kernel_[id].width > 1 && structure_.prefersSigned(id));
}

Term Executor::number(ir::ValueId id, std::size_t operand, bool isSigned) const {
    const ir::ValueId value = kernel_[id].operands[operand];
    return context().simplify(wrap(values_[value], kernel_[value].width, isSigned, context_));
}

Executor::Checkpoint Executor::checkpoint() const {
    return {{summary_.accesses.size(), summary_.meetings.size(), summary_.agreements.size(),
             summary_.failedAssertions.size(), summary_.unmodelled.size(), summary_.fences.size()},
            memory_.mark()};
}

void Executor::rewind(const Checkpoint& checkpoint) {
    summary_.accesses.resize(checkpoint.sizes[0]);
    summary_.meetings.resize(checkpoint.sizes[1]);
    summary_.agreements.resize(checkpoint.sizes[2]);
    summary_.failedAssertions.resize(checkpoint.sizes[3]);
    summary_.unmodelled.resize(checkpoint.sizes[4]);
    summary_.fences.resize(checkpoint.sizes[5]);
    events_.erase(events_.lower_bound(checkpoint.sizes[0]), events_.end());
    memory_.rewind(checkpoint.memory);
}

Summary summarise(const ir::Kernel& kernel, const ir::Launch& launch, LaunchTerms& terms, Knowledge& knowledge,
                  const Settings& settings) {
    return Executor(kernel, launch, terms, knowledge, settings).run(kernel.blocks.size() - 1);
}

Term preconditions(const ir::Kernel& kernel, const ir::Launch& launch, LaunchTerms& terms, Knowledge& knowledge) {
    const auto isPrecondition = [&kernel](ir::ValueId id) {
        return kernel[id].op == Op::Assume && kernel[id].immediate == 1;
    };
    std::optional<ir::BlockId> last;
    for (ir::BlockId block = 0; block < kernel.blocks.size() && kernel.blocks[block].loop == ir::none; ++block)
        if (std::ranges::any_of(kernel.blocks[block].instructions, isPrecondition))
            last = block;
    if (!last)
        return knowledge.pool.truth(true);
    const Settings settings;
    Executor executor(kernel, launch, terms, knowledge, settings);
    executor.run(*last);
    return executor.preconditions();
}

} // namespace gridproof::encoder
