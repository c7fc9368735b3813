// A work-item's place in the launch: OpenCL's work-item functions and PTX's special registers.
#include "frontend/lower/builtins/builtin.h"

namespace gridproof::frontend::lower {
namespace {

using ir::Query;

/// The site tells that the kernel uses this dimension.
Value namedQuery(Builder& builder, Query query, unsigned dimension) {
    const Value value = builder.query(query, dimension);
    if (value->site == none)
        builder.kernel.instructions[value.id].site = builder.site;
    return value;
}

Value inDimension(Call& call) {
    const auto query = call.option<Query>();
    const Value dimension = call.value(0);
    const bool isSize = query == Query::GlobalSize || query == Query::Groups || query == Query::LocalSize ||
                        query == Query::EnqueuedLocalSize;
    Value result = call.builder.constant(64, isSize ? 1 : 0);
    for (unsigned index = 0; index < 3; ++index)
        if (const Value isAsked = dimension.equals(index); isAsked.constant() != 0)
            result = select(isAsked, namedQuery(call.builder, query, index), result);
    return result;
}

Value volume(Builder& builder, Query size) {
    return builder.query(size, 0) * builder.query(size, 1) * builder.query(size, 2);
}

Value linearise(Builder& builder, Query size, llvm::function_ref<Value(unsigned)> coordinate) {
    const Value row = coordinate(2) * builder.query(size, 1) + coordinate(1);
    return row * builder.query(size, 0) + coordinate(0);
}

Value globalLinearId(Call& call) {
    Builder& builder = call.builder;
    return linearise(builder, Query::GlobalSize, [&](unsigned dimension) {
        return builder.query(Query::GlobalId, dimension) - builder.query(Query::GlobalOffset, dimension);
    });
}

Value subGroupId(Builder& builder) { return linearLocalId(builder) / builder.query(Query::SubGroupSize); }

Value subGroupCount(Call& call) {
    const Value size = call.builder.query(Query::SubGroupSize);
    return (volume(call.builder, call.option<Query>()) + size - 1) / size;
}

/// The last sub-group may be partial.
Value ownSubGroupSize(Call& call) {
    const Value full = call.builder.query(Query::SubGroupSize);
    return minimum(volume(call.builder, Query::LocalSize) - subGroupId(call.builder) * full, full, false);
}

/// Bit i says how lane `first` + i compares with `lane`: "eq", "lt", "le", "gt" or "ge".
Value laneMask(llvm::StringRef relation, Value lane, unsigned first) {
    const auto below = [&](Value limit) {
        const Value count = limit - first;
        return select(limit.less(first), lane.like(0), select(count.less(32), (lane.like(1) << count % 32) - 1, ~0ULL));
    };
    if (relation == "eq")
        return below(lane + 1) - below(lane);
    const Value lower = below(relation == "le" || relation == "gt" ? lane + 1 : lane);
    return relation.starts_with("g") ? ~lower : lower;
}

Lanes subGroupMask(Call& call) {
    const Value lane = subGroupLocalId(call.builder).resize(32);
    const Value size = call.builder.query(Query::SubGroupSize).resize(32);
    const llvm::StringRef relation = llvm::StringRef(call.callee.name).drop_back(5).take_back(2);
    Lanes words;
    for (unsigned first = 0; first < 128; first += 32)
        words.push_back(laneMask(relation, lane, first) & laneMask("lt", size, first));
    return words;
}

Lanes readRegister(Call& call) {
    if (const Value value = specialRegister(call.builder, call.suffix()))
        return {value};
    return call.unknownResult();
}

constexpr Builtin openCl[]{
    {"get_global_id", inDimension, Query::GlobalId},
    {"get_local_id", inDimension, Query::LocalId},
    {"get_group_id", inDimension, Query::GroupId},
    {"get_global_size", inDimension, Query::GlobalSize},
    {"get_num_groups", inDimension, Query::Groups},
    {"get_global_offset", inDimension, Query::GlobalOffset},
    {"get_local_size", inDimension, Query::LocalSize},
    {"get_enqueued_local_size", inDimension, Query::EnqueuedLocalSize},
    {"get_work_dim", [](Call& call) { return call.builder.query(Query::Dimensions); }},
    {"get_global_linear_id", globalLinearId},
    {"get_local_linear_id", [](Call& call) { return linearLocalId(call.builder); }},
    {"get_max_sub_group_size", [](Call& call) { return call.builder.query(Query::SubGroupSize); }},
    {"get_sub_group_size", ownSubGroupSize},
    {"get_num_sub_groups", subGroupCount, Query::LocalSize},
    {"get_enqueued_num_sub_groups", subGroupCount, Query::EnqueuedLocalSize},
    {"get_sub_group_id", [](Call& call) { return subGroupId(call.builder); }},
    {"get_sub_group_local_id", [](Call& call) { return subGroupLocalId(call.builder); }},
    {"get_sub_group_eq_mask get_sub_group_lt_mask get_sub_group_le_mask get_sub_group_gt_mask get_sub_group_ge_mask",
     subGroupMask},
};

constexpr Builtin cuda[]{
    {"llvm.nvvm.read.ptx.sreg.*", readRegister},
    {"__gridproof_thread_rank", [](Call& call) { return linearLocalId(call.builder); }},
    {"clock clock64", [](Call& call) { return call.unknownResult(); }},
};

} // namespace

Value linearLocalId(Builder& builder) {
    return linearise(builder, Query::LocalSize,
                     [&](unsigned dimension) { return builder.query(Query::LocalId, dimension); });
}

Value subGroupLocalId(Builder& builder) { return linearLocalId(builder) % builder.query(Query::SubGroupSize); }

Value warpLane(Builder& builder) { return (linearLocalId(builder) % warpSize).resize(32); }

Value specialRegister(Builder& builder, llvm::StringRef name) {
    constexpr std::pair<const char*, Query> vectors[]{
        {"tid.", Query::LocalId}, {"ntid.", Query::LocalSize}, {"ctaid.", Query::GroupId}, {"nctaid.", Query::Groups}};
    for (const auto& [prefix, query] : vectors)
        if (name.consume_front(prefix))
            return name >= "x" && name <= "z" ? namedQuery(builder, query, name[0] - 'x').resize(32) : Value();
    if (name == "laneid")
        return warpLane(builder);
    if (name == "warpsize" || name == "WARP_SZ")
        return builder.constant(32, warpSize);
    if (name == "dynamic_smem_size")
        return builder.query(Query::SharedBytes).resize(32);
    // `warpid` is left unknown: it names a hardware slot, and can change while a thread runs.
    return name.consume_front("lanemask") ? laneMask(name.drop_front(), warpLane(builder), 0) : Value();
}

Family workItemBuiltins() { return {openCl, cuda}; }

} // namespace gridproof::frontend::lower
