// What the work-items of an OpenCL group or sub-group do together: barriers, collectives and async copies.
#include "frontend/lower/builtins/builtin.h"

#include <llvm/ADT/STLExtras.h>

namespace gridproof::frontend::lower {
namespace {

using ir::CollectiveOp;
using ir::Combine;
using ir::Query;
using ir::Scope;

constexpr std::uint64_t mostEvents = 64;

Value meet(const Call& call, llvm::ArrayRef<Value> agreed = {}) {
    const llvm::StringRef name = call.callee.name;
    const Scope scope = name.contains("sub_group") ? Scope::SubGroup : Scope::Group;
    const Value sync = synchronise(call.builder, scope, name.str(), std::uint64_t{0}, agreed);
    // The extensions that have these let any part of a sub-group call them.
    if (name.contains("shuffle") || name.contains("non_uniform") || name.ends_with("ballot") || name.ends_with("elect"))
        call.shared.optionalSyncs.push_back(sync.id);
    return sync;
}

Value barrier(Call& call) {
    const Value flags = call.value(0).resize(32);
    // Local memory is fenced for the whole group whatever the scope.
    if (call.arguments.size() > 1 && (flags & ~ir::localFence).constant() != 0 &&
        memoryScope(call, 1) < call.option<Scope>())
        call.refuse("fences memory for fewer work-items than it holds");
    return synchronise(call.builder, call.option<Scope>(), call.callee.name, flags);
}

Value vote(Call& call) {
    return collective(meet(call), {CollectiveOp::Reduce, call.option<Combine>()}, isTrue(call.value(0)));
}

/// The suffix names the operation.
Value combineAcross(Call& call) {
    constexpr std::pair<const char*, Combine> operations[]{
        {"add", Combine::Add}, {"mul", Combine::Mul}, {"min", Combine::SMin}, {"max", Combine::SMax},
        {"and", Combine::And}, {"or", Combine::Or},   {"xor", Combine::Xor}};
    llvm::StringRef operation = call.suffix();
    const Value value = operation.consume_front("logical_") ? isTrue(call.value(0)) : call.value(0);
    for (const auto& [name, combine] : operations)
        if (operation == name)
            return collective(meet(call),
                              {call.option<CollectiveOp>(), combineFor(combine, call.isSigned(0), call.returnsFloat)},
                              value);
    call.refuse();
}

Lanes shuffled(const Call& call, Value sync, std::size_t argument, Value source) {
    Lanes lanes;
    for (std::size_t lane = 0; lane < call.argument(argument).lanes.size(); ++lane)
        lanes.push_back(collective(sync, {CollectiveOp::Shuffle}, call.value(argument, lane), source));
    return lanes;
}

Lanes broadcast(Call& call) {
    llvm::SmallVector<Value, 3> coordinates{call.value(1)};
    for (std::size_t index = 2; index < call.arguments.size(); ++index)
        coordinates.push_back(call.value(index));
    Value source = coordinates.back().resize(64);
    for (unsigned dimension = coordinates.size() - 1; dimension-- != 0;)
        source = source * call.builder.query(Query::LocalSize, dimension) + coordinates[dimension].resize(64);
    // An ID beyond 32 bits names no member either.
    return shuffled(call, meet(call, coordinates), 0, minimum(source, ~0U, false).resize(32));
}

Value ownLane(const Call& call) { return subGroupLocalId(call.builder).resize(32); }

/// `option` combines the work-item's own lane with the operand, or is Op::Constant to take the operand as it is.
Lanes shuffle(Call& call) {
    const auto op = call.option<Op>();
    const Value source = op == Op::Constant ? call.value(1) : ownLane(call).apply(op, call.value(1));
    return shuffled(call, meet(call), 0, source.resize(32));
}

/// Intel's shuffles up and down read on into the values of a second sub-group's worth.
Lanes shuffleAcrossPair(Call& call) {
    const bool isDown = call.option<Op>() == Op::Add;
    const Value size = call.builder.query(Query::SubGroupSize).resize(32);
    const Value position = isDown ? ownLane(call) + call.value(2) : ownLane(call) + size - call.value(2);
    const Value isInFirst = position.less(size);
    const Value source = select(isInFirst, position, position - size);
    const Value sync = meet(call);
    Lanes lanes = shuffled(call, sync, 0, source);
    const Lanes second = shuffled(call, sync, 1, source);
    for (std::size_t lane = 0; lane < std::min(lanes.size(), second.size()); ++lane)
        lanes[lane] = select(isInFirst, lanes[lane].bits, second[lane].bits);
    return lanes;
}

Lanes ballot(Call& call) {
    const Value sync = meet(call);
    Lanes words;
    for (unsigned first = 0; first < 128; first += 32)
        words.push_back(call.builder.add(Op::Collective, 32, {sync, isTrue(call.value(0))},
                                         ir::Collective{CollectiveOp::Ballot}, first));
    return words;
}

Value elect(Call& call) {
    const Value lane = ownLane(call);
    return collective(meet(call), {CollectiveOp::Reduce, Combine::UMin}, lane).equals(lane);
}

/// Element k of a work-item is at `pointer[lane + k * sub-group size]`.
Lanes transferBlock(Call& call) {
    const bool writes = call.option<bool>();
    if (call.type(0).contains("image")) {
        // Outside an image, a block read repeats the edge.
        if (!call.type(0).ends_with("_ro"))
            call.refuse();
        meet(call, {call.value(1, 0), call.value(1, 1)});
        return call.unknownResult();
    }
    const Layout& layout = writes ? *call.argument(1).layout : call.result;
    const Lane start = call.pointer(0);
    meet(call, {start.object, start.bits});
    Lanes lanes;
    for (std::size_t index = 0; index < layout.fields.size(); ++index) {
        const unsigned width = layout.fields[index].width;
        const Value element = subGroupLocalId(call.builder) + call.builder.query(Query::SubGroupSize) * index;
        if (writes)
            call.builder.store(start.advanced(element * (width / 8)), call.value(1, index));
        else
            lanes.push_back(call.builder.load(start.advanced(element * (width / 8)), width));
    }
    return lanes;
}

/// Events are numbered by a hidden counter, so that those of different iterations differ.
Value newEvent(Call& call) {
    Builder& builder = call.builder;
    Lane& counter = call.shared.eventCounter;
    if (!counter.object) {
        counter = builder.newObject({"the count of events", ir::Space::Private, false, 8});
        const BlockId current = std::exchange(builder.block, 0);
        builder.store(counter, builder.constant(64, 0));
        builder.block = current;
    }
    const Value event = builder.load(counter, 64) + 1;
    builder.store(counter, event);
    return event;
}

/// (to, from, count[, stride], event). The stride applies to the side in global memory.
Value copyAsynchronously(Call& call) {
    const bool isStrided = call.option<bool>();
    const Lane to = call.pointer(0);
    const Lane from = call.pointer(1);
    const Value count = call.value(2).resize(64);
    const Value dense = count.like(call.elementBytes(0));
    const Value stride = isStrided ? call.value(3).resize(64) * dense : dense;
    const Value given = call.value(isStrided ? 4 : 3);
    const Value event = select(given.equals(given.like(0)), newEvent(call), given);
    const bool isToLocal = call.type(0).contains("AS3");
    meet(call, {to.object, to.bits, from.object, from.bits, count, stride});
    call.builder.add(Op::AsyncCopy, 0,
                     {to.object, to.bits, isToLocal ? dense : stride, from.object, from.bits,
                      isToLocal ? stride : dense, count, event},
                     {}, call.elementBytes(0));
    return event;
}

Value waitForEvents(Call& call) {
    Builder& builder = call.builder;
    const Value count = call.value(0);
    const ir::Object* list = builder.objectOf(call.pointer(1));
    // One more than the list holds, so that too large a count is an overrun.
    const std::uint64_t most = count.constant().value_or(list && list->bytes ? *list->bytes / 8 + 1 : ~0ULL);
    if (most > mostEvents)
        call.refuse("may wait for more than " + std::to_string(mostEvents) + " events");
    meet(call, {count});
    for (std::uint64_t index = 0; index < most; ++index)
        builder.when(count.like(index).less(count, true),
                     [&] { builder.add(Op::WaitEvent, 0, {builder.load(call.pointer(1).advanced(8 * index), 64)}); });
    return {};
}

constexpr Builtin openCl[]{
    {"barrier work_group_barrier", barrier, Scope::Group},
    {"sub_group_barrier", barrier, Scope::SubGroup},
    {"work_group_all sub_group_all", vote, Combine::And},
    {"work_group_any sub_group_any", vote, Combine::Or},
    {"work_group_broadcast sub_group_broadcast", broadcast},
    {"work_group_reduce_* sub_group_reduce_*", combineAcross, CollectiveOp::Reduce},
    {"work_group_scan_inclusive_* sub_group_scan_inclusive_*", combineAcross, CollectiveOp::InclusiveScan},
    {"work_group_scan_exclusive_* sub_group_scan_exclusive_*", combineAcross, CollectiveOp::ExclusiveScan},
    {"sub_group_shuffle intel_sub_group_shuffle sub_group_non_uniform_broadcast", shuffle, Op::Constant},
    {"sub_group_shuffle_xor intel_sub_group_shuffle_xor", shuffle, Op::Xor},
    {"sub_group_shuffle_up", shuffle, Op::Sub},
    {"sub_group_shuffle_down", shuffle, Op::Add},
    {"intel_sub_group_shuffle_up", shuffleAcrossPair, Op::Sub},
    {"intel_sub_group_shuffle_down", shuffleAcrossPair, Op::Add},
    {"sub_group_ballot", ballot},
    {"sub_group_elect", elect},
    {"sub_group_non_uniform_all", vote, Combine::And},
    {"sub_group_non_uniform_any", vote, Combine::Or},
    {"sub_group_non_uniform_reduce_*", combineAcross, CollectiveOp::Reduce},
    {"sub_group_non_uniform_scan_inclusive_*", combineAcross, CollectiveOp::InclusiveScan},
    {"sub_group_non_uniform_scan_exclusive_*", combineAcross, CollectiveOp::ExclusiveScan},
    {"sub_group_non_uniform_all_equal sub_group_broadcast_first sub_group_inverse_ballot sub_group_ballot_* "
     "sub_group_clustered_* sub_group_rotate qcom_sub_group_shuffle_* qcom_get_physical_sub_group_id",
     [](Call& call) { return call.unknownResult(); }},
    {"intel_sub_group_block_read*", transferBlock, false},
    {"intel_sub_group_block_write*", transferBlock, true},
    {"async_work_group_copy", copyAsynchronously, false},
    {"async_work_group_strided_copy", copyAsynchronously, true},
    {"wait_group_events", waitForEvents},
};

} // namespace

Value synchronise(Builder& builder, Scope scope, std::string name, Operand flags, llvm::ArrayRef<Value> agreed) {
    const Value everyLane = builder.constant(32, ~0ULL);
    llvm::SmallVector<Value> operands{flags.beside(everyLane), everyLane};
    llvm::copy_if(agreed, std::back_inserter(operands), [](Value value) { return !value.constant(); });
    return builder.add(Op::Sync, 0, operands, ir::Sync{scope, std::move(name)});
}

Value collective(Value sync, ir::Collective how, Value value, Value source) {
    llvm::SmallVector<Value, 3> operands{sync, value};
    if (source)
        operands.push_back(source);
    return sync.builder->add(Op::Collective, how.op == CollectiveOp::Ballot ? 32 : value.width(), operands, how);
}

Family groupBuiltins() { return {openCl}; }

} // namespace gridproof::frontend::lower
