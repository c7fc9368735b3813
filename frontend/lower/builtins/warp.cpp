// CUDA's barriers and warp operations. Warps do not run in lock-step, so each operation meets the lanes of its mask.
#include "frontend/lower/builtins/builtin.h"

#include <bit>

namespace gridproof::frontend::lower {
namespace {

using ir::CollectiveOp;
using ir::Combine;
using ir::Scope;

/// The first argument is a mask, or in the prelude's `__tile_` forms the size of a cooperative-groups tile.
Value meet(const Call& call, std::uint64_t flags = 0) {
    llvm::StringRef name = call.callee.name;
    if (!name.consume_front("__tile_"))
        return warpSync(call.value(0), name.starts_with("llvm.") ? name.drop_front(10).str() : name.str(), flags);
    const std::uint64_t tile = call.constant(0);
    if (tile > warpSize || !std::has_single_bit(tile))
        throw NotModelled("a tile of " + std::to_string(tile) + " threads");
    return warpSync(call.builder.constant(32, ~0ULL), "tile." + name.str(), flags, tile == warpSize ? 0 : tile);
}

Value blockBarrier(Call& call) { return synchronise(call.builder, Scope::Group, "__syncthreads", allFences); }

Value namedBarrier(Call& call) {
    if (call.constant(0) != 0)
        call.refuse("uses a named barrier");
    return blockBarrier(call);
}

Value barrierWithVote(Call& call) {
    const auto combine = call.option<Combine>();
    const char* name = combine == Combine::Add   ? "__syncthreads_count"
                       : combine == Combine::And ? "__syncthreads_and"
                                                 : "__syncthreads_or";
    const Value vote = isTrue(call.value(0)).resize(combine == Combine::Add ? 32 : 1);
    return collective(synchronise(call.builder, Scope::Group, name, allFences), {CollectiveOp::Reduce, combine}, vote);
}

/// (mask, value, operand, width). LLVM's intrinsics pack the width and a limit into the last, as PTX does.
Lanes shuffle(Call& call) {
    const bool isIntrinsic = call.callee.name.starts_with("llvm.");
    const auto mode = call.option<Op>();
    const Value last = call.value(3);
    const Value width = isIntrinsic ? last.like(warpSize) - (last >> 8) % warpSize : last;
    const Value limit = isIntrinsic ? last % width : mode == Op::Sub ? last.like(0) : width - 1;
    const ShuffleSource source = shuffleSource(mode, call.value(2), width, limit);
    const Value sync = meet(call);
    Lanes lanes;
    for (std::size_t lane = 0; lane < call.argument(1).lanes.size(); ++lane)
        lanes.push_back(collective(sync, {CollectiveOp::Shuffle}, call.value(1, lane), source.lane));
    if (isIntrinsic && call.result.fields.size() == 2)
        lanes.push_back(source.isInRange);
    return lanes;
}

Value vote(Call& call) {
    return collective(meet(call), {CollectiveOp::Reduce, call.option<Combine>()}, isTrue(call.value(1)));
}
Value ballot(Call& call) { return collective(meet(call), {CollectiveOp::Ballot}, isTrue(call.value(1))); }

Value allEqual(Value sync, Value value) {
    const Value least = collective(sync, {CollectiveOp::Reduce, Combine::UMin}, value);
    return least.equals(collective(sync, {CollectiveOp::Reduce, Combine::UMax}, value));
}

Value ownBit(Builder& builder) { return builder.constant(32, 1) << warpLane(builder); }

/// Only the thread's own bit, and the lanes that are absent, are known.
Value matchAny(Call& call) {
    const Value present = collective(meet(call), {CollectiveOp::Ballot}, call.builder.constant(1, 1));
    return (call.builder.unknown(32, "the result of `" + call.callee.name + "`") & present) | ownBit(call.builder);
}

Lanes matchAll(Call& call) {
    const Value agree = allEqual(meet(call), call.value(1));
    const Value mask = select(agree, call.value(0), std::uint64_t{0});
    if (call.arguments.size() == 2)
        return {mask, agree};
    call.builder.store(call.pointer(2), agree.resize(32));
    return {mask};
}

Value reduce(Call& call) {
    const Combine combine = combineFor(call.option<Combine>(), call.isSigned(1), call.returnsFloat);
    return collective(meet(call), {CollectiveOp::Reduce, combine}, call.value(1));
}

Value sumBefore(Call& call) {
    return collective(meet(call), {call.option<CollectiveOp>(), combineFor(Combine::Add, true, call.returnsFloat)},
                      call.value(1));
}

constexpr Builtin cuda[]{
    {"llvm.nvvm.barrier0", blockBarrier},
    {"llvm.nvvm.bar.sync llvm.nvvm.barrier.sync llvm.nvvm.barrier.n", namedBarrier},
    {"__syncthreads_count llvm.nvvm.barrier0.popc", barrierWithVote, Combine::Add},
    {"__syncthreads_and llvm.nvvm.barrier0.and", barrierWithVote, Combine::And},
    {"__syncthreads_or llvm.nvvm.barrier0.or", barrierWithVote, Combine::Or},
    {"__gridproof_grid_sync",
     [](Call& call) { return synchronise(call.builder, Scope::Device, "grid.sync", allFences); }},
    {"__syncwarp llvm.nvvm.bar.warp.sync", [](Call& call) { return warpSync(call.value(0), "__syncwarp", allFences); }},
    {"__tile_sync", [](Call& call) { return meet(call, allFences); }},
    {"__shfl_sync __tile_shfl llvm.nvvm.shfl.sync.idx.*", shuffle, Op::Constant},
    {"__shfl_up_sync __tile_shfl_up llvm.nvvm.shfl.sync.up.*", shuffle, Op::Sub},
    {"__shfl_down_sync __tile_shfl_down llvm.nvvm.shfl.sync.down.*", shuffle, Op::Add},
    {"__shfl_xor_sync __tile_shfl_xor llvm.nvvm.shfl.sync.bfly.*", shuffle, Op::Xor},
    {"__all_sync __tile_all llvm.nvvm.vote.all.sync", vote, Combine::And},
    {"__any_sync __tile_any llvm.nvvm.vote.any.sync", vote, Combine::Or},
    {"__uni_sync llvm.nvvm.vote.uni.sync", [](Call& call) { return allEqual(meet(call), isTrue(call.value(1))); }},
    {"__ballot_sync __tile_ballot llvm.nvvm.vote.ballot.sync", ballot},
    {"__match_any_sync __tile_match_any llvm.nvvm.match.any.sync.*", matchAny},
    {"__match_all_sync llvm.nvvm.match.all.sync.*", matchAll},
    {"__reduce_add_sync __tile_reduce_add llvm.nvvm.redux.sync.add", reduce, Combine::Add},
    {"__reduce_min_sync __tile_reduce_min llvm.nvvm.redux.sync.min", reduce, Combine::SMin},
    {"__reduce_max_sync __tile_reduce_max llvm.nvvm.redux.sync.max", reduce, Combine::SMax},
    {"__reduce_and_sync __tile_reduce_and llvm.nvvm.redux.sync.and", reduce, Combine::And},
    {"__reduce_or_sync __tile_reduce_or llvm.nvvm.redux.sync.or", reduce, Combine::Or},
    {"__reduce_xor_sync __tile_reduce_xor llvm.nvvm.redux.sync.xor", reduce, Combine::Xor},
    {"llvm.nvvm.redux.sync.umin", reduce, Combine::UMin},
    {"llvm.nvvm.redux.sync.umax", reduce, Combine::UMax},
    {"__tile_inclusive_scan", sumBefore, CollectiveOp::InclusiveScan},
    {"__tile_exclusive_scan", sumBefore, CollectiveOp::ExclusiveScan},
    // Which lanes run together is up to the hardware.
    {"__activemask llvm.nvvm.activemask",
     [](Call& call) { return call.builder.unknown(32, "the result of `__activemask`") | ownBit(call.builder); }},
    {"__shfl __shfl_up __shfl_down __shfl_xor __any __all __ballot llvm.nvvm.shfl.* llvm.nvvm.vote.*",
     [](Call& call) { return call.unknownResult(); }},
};

} // namespace

ShuffleSource shuffleSource(Op mode, Value operand, Value width, Value limit) {
    const Value own = warpLane(*operand.builder);
    const Value position = width.constant() == warpSize ? own : own % width;
    const Value first = width.constant() == warpSize ? own.like(0) : own - position;
    if (mode == Op::Constant) {
        const Value isInRange = limit.id == (width - 1).id ? own.builder->constant(1, 1) : ~limit.less(operand % width);
        return {select(isInRange, first + operand % width, own), isInRange};
    }
    const Value source = own.apply(mode, operand % warpSize);
    const Value isInRange =
        mode == Op::Sub ? ~position.less(limit + operand % warpSize) : ~(first + limit).less(source);
    return {select(isInRange, source, own), isInRange};
}

Value warpSync(Value mask, std::string name, std::uint64_t flags, unsigned tile) {
    return mask.builder->add(Op::Sync, 0, {mask.builder->constant(32, flags), mask.resize(32)},
                             ir::Sync{Scope::SubGroup, std::move(name), true, tile});
}

Family warpBuiltins() { return {{}, cuda}; }

} // namespace gridproof::frontend::lower
