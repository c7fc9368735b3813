// Builtins that move bytes, and those that only look like it.
#include "frontend/lower/builtins/builtin.h"

#include <llvm/ADT/STLExtras.h>

#include <bit>

namespace gridproof::frontend::lower {
namespace {

using ir::FloatOp;
using ir::Space;

/// The suffix is as in `vstorea_half4_rtz`. Only the aligned forms step over three elements as over four.
Lane vectorAt(const Call& call, std::size_t offsetArgument, const Layout& layout) {
    const std::uint64_t stride = call.suffix().starts_with("a_") ? std::bit_ceil(layout.bytes) : layout.bytes;
    return call.pointer(offsetArgument + 1).advanced(call.value(offsetArgument).resize(64) * stride);
}

Lanes loadVector(Call& call) {
    const Layout layout = packed(call.result.fields.size(), call.suffix().contains("_half") ? 16 : call.resultWidth());
    Lanes lanes = call.builder.load(vectorAt(call, 0, layout), layout);
    for (Lane& lane : lanes)
        lane = floating(FloatOp::Resize, {lane.bits}, call.resultWidth());
    return lanes;
}

Value storeVector(Call& call) {
    Lanes lanes = call.argument(0).lanes;
    if (call.suffix().contains("_half"))
        for (Lane& lane : lanes)
            lane = roundToFloat(FloatOp::Resize, lane.bits, 16, call.suffix().rsplit('_').second);
    const Layout layout = packed(lanes.size(), lanes[0].bits.width());
    call.builder.store(vectorAt(call, 1, layout), layout, lanes);
    return {};
}

Lanes loadResult(Call& call) { return call.builder.load(call.pointer(0), call.result); }

Value storeArgument(Call& call) {
    call.builder.store(call.pointer(0), *call.argument(1).layout, call.argument(1).lanes);
    return {};
}

Lanes copyBytes(Call& call) {
    call.builder.copy(call.pointer(0), call.pointer(1), call.value(2));
    return {call.pointer(0)};
}

Lanes fillBytes(Call& call) {
    const Value write = call.builder.access(ir::AccessKind::Write, call.pointer(0), call.value(2));
    call.builder.add(Op::Fill, 0, {write, call.value(1).resize(8)});
    return {call.pointer(0)};
}

/// Whether the pointer is into the space `option`. It is unknown where the object is.
Value isInSpace(Call& call) {
    if (const ir::Object* object = call.builder.objectOf(call.pointer(0)))
        return call.builder.constant(1, object->space == call.option<Space>());
    return call.builder.unknown(1, "the address space of a pointer");
}

Lanes castToSpace(Call& call) {
    const Value fits = isInSpace(call);
    const Lane null = call.builder.start(ir::nullObject);
    return {Lane(select(fits, call.pointer(0).bits, null.bits), select(fits, call.pointer(0).object, null.object))};
}

Lanes fenceFor(Call& call) {
    const ir::Object* object = call.builder.objectOf(call.pointer(0));
    if (!object || object->space == Space::Private)
        return call.unknownResult();
    return {call.builder.constant(32, object->space == Space::Local ? ir::localFence : ir::globalFence)};
}

bool printsString(llvm::StringRef format) {
    for (format = format.split('%').second; !format.empty(); format = format.drop_front().split('%').second)
        if (format = format.ltrim("-+ #0123456789.*lh"); format.empty() || format.starts_with("s"))
            return !format.empty();
    return false;
}

/// CUDA's `%s` may read any buffer, as far as its first zero. Clang has just stored the arguments in a struct.
Lanes printFromBuffer(Call& call) {
    Builder& builder = call.builder;
    if (!printsString(call.text(0)))
        return call.unknownResult();
    for (const ValueId id : builder.kernel.blocks[builder.block].instructions) {
        const Value store = builder.value(id);
        if (store->op != Op::Store || store.operand(0).operand(0).id != call.pointer(1).object.id)
            continue;
        if (const Lane string = asAddress(store.operand(1)); string.object)
            if (const ir::Object* object = builder.objectOf(string); !object || object->contents.empty())
                call.refuse("prints a string that is not a literal");
    }
    return call.unknownResult();
}

Lanes firstArgument(Call& call) { return call.argument(0).lanes; }
Value nothing(Call&) { return {}; }

Value exitWorkItem(Call& call) {
    call.exits = true;
    return {};
}

constexpr Builtin openCl[]{
    {"vload*", loadVector},
    {"vstore*", storeVector},
    {"prefetch", nothing},
    {"printf", [](Call& call) { return call.unknownResult(); }},
    {"__to_global", castToSpace, Space::Global},
    {"__to_local", castToSpace, Space::Local},
    {"__to_private", castToSpace, Space::Private},
    {"get_fence", fenceFor},
};

constexpr Builtin cuda[]{
    {"__ldg __ldca __ldcg __ldcs __ldlu __ldcv llvm.nvvm.ldg.global.* llvm.nvvm.ldu.global.*", loadResult},
    {"__stwb __stcg __stcs __stwt", storeArgument},
    {"memcpy memmove", copyBytes},
    {"memset", fillBytes},
    {"vprintf", printFromBuffer},
    {"__isGlobal llvm.nvvm.isspacep.global", isInSpace, Space::Global},
    {"__isShared llvm.nvvm.isspacep.shared", isInSpace, Space::Local},
    {"__isConstant llvm.nvvm.isspacep.const", isInSpace, Space::Constant},
    {"__isLocal llvm.nvvm.isspacep.local", isInSpace, Space::Private},
    {"__cvta_* llvm.nvvm.ptr.* llvm.nvvm.texsurf.handle.internal", firstArgument},
    {"__assert_fail __assertfail __trap llvm.nvvm.exit", exitWorkItem},
    {"__nanosleep llvm.nvvm.nanosleep __brkpt __prof_trigger", nothing},
};

constexpr Builtin common[]{
    {"llvm.memcpy llvm.memcpy.inline llvm.memmove", copyBytes},
    {"llvm.memset llvm.memset.inline", fillBytes},
    {"llvm.expect llvm.expect.with.probability llvm.launder.invariant.group llvm.ptr.annotation llvm.annotation",
     firstArgument},
    {"llvm.is.constant", [](Call& call) { return call.builder.constant(1, 0); }},
    {"llvm.trap llvm.ubsantrap", exitWorkItem},
    // Hints to the optimiser are not trusted.
    {"llvm.assume llvm.lifetime.* llvm.dbg.* llvm.prefetch llvm.var.annotation llvm.donothing llvm.debugtrap", nothing},
};

} // namespace

Layout packed(std::size_t lanes, unsigned width) {
    Layout layout;
    for (; layout.fields.size() < lanes; layout.bytes += width / 8)
        layout.fields.push_back({layout.bytes, width});
    return layout;
}

Family memoryBuiltins() { return {openCl, cuda, common}; }

} // namespace gridproof::frontend::lower
