// Atomics and fences. Those of OpenCL 1.x and of CUDA are relaxed; those of OpenCL 2.0 say their order and scope.
#include "frontend/lower/builtins/builtin.h"

namespace gridproof::frontend::lower {
namespace {

using ir::Combine;
using ir::Scope;

/// (pointer, value) or (pointer, expected, value). A CUDA vector is updated lane by lane.
Lanes update(Call& call, ir::Atomic how) {
    const bool compares = how.combine == Combine::CompareExchange;
    const Argument& operand = call.argument(compares ? 2 : 1);
    const bool negates = operand.isFloat && how.combine == Combine::Sub;
    how.combine = combineFor(negates ? Combine::Add : how.combine, call.isSigned(0), operand.isFloat);
    Lanes old;
    for (const Field& field : operand.layout->fields) {
        llvm::SmallVector<Value, 2> values{call.value(compares ? 2 : 1, old.size())};
        if (negates)
            values[0] = floating(ir::FloatOp::Negate, values);
        if (compares)
            values.push_back(call.value(1));
        if (compares && operand.lanes.size() != 1)
            call.refuse();
        old.push_back(atomic(call.pointer(0).advanced(field.offset), how, values));
    }
    return old;
}

Lanes relaxed(Call& call) { return update(call, {call.option<Combine>()}); }

Value stepByOne(Call& call) {
    return atomic(call.pointer(0), {call.option<Combine>()}, call.builder.constant(call.resultWidth(), 1));
}

/// The suffix is `_block` or `_system`, or for LLVM's intrinsics ends in `.cta` or `.sys`.
Lanes scoped(Call& call) {
    const llvm::StringRef scope = call.suffix();
    if (!scope.empty() && scope != "_block" && scope != "_system" && !scope.starts_with("."))
        call.refuse("has no body");
    return update(
        call, {call.option<Combine>(), scope == "_block" || scope.ends_with(".cta") ? Scope::Group : Scope::Device});
}

/// An `_explicit` form has its order in argument `orderIndex`, and then perhaps a scope in `scopeIndex`.
ir::Atomic orderAndScope(const Call& call, Combine combine, std::size_t orderIndex, std::size_t scopeIndex) {
    enum Order : unsigned { Relaxed = 0, Acquire = 2, Release = 3, SequentiallyConsistent = 5 };
    const std::uint64_t order =
        orderIndex < call.arguments.size() ? call.constant(orderIndex) : std::uint64_t{SequentiallyConsistent};
    return {combine, scopeIndex < call.arguments.size() ? memoryScope(call, scopeIndex) : Scope::Device,
            order != Relaxed && order != Release && !call.result.fields.empty(),
            order != Relaxed && order != Acquire && combine != Combine::Keep};
}

Lanes ordered(Call& call) { return update(call, orderAndScope(call, call.option<Combine>(), 2, 3)); }

Value loadOrdered(Call& call) {
    return atomic(call.pointer(0), orderAndScope(call, Combine::Keep, 1, 2),
                  call.builder.constant(call.resultWidth(), 0));
}

/// `option` is the flag's new value.
Value changeFlag(Call& call) {
    const Value old = atomic(call.pointer(0), orderAndScope(call, Combine::Replace, 1, 2),
                             call.builder.constant(32, call.option<bool>()));
    return old.differs(old.like(0));
}

/// On failure the old value replaces the expected one. The weak form, `option`, may fail for no reason.
Value compareExchange(Call& call) {
    Builder& builder = call.builder;
    const Value expected = builder.load(call.pointer(1), call.value(2).width());
    const Value tries = call.option<bool>() ? builder.undefined(1, "whether a weak compare-and-exchange fails")
                                            : builder.constant(1, 1);
    const Value old = atomic(call.pointer(0), orderAndScope(call, Combine::CompareExchange, 3, 5),
                             {select(tries, call.value(2), expected), expected});
    const Value succeeds = tries & old.equals(expected);
    builder.when(~succeeds, [&] { builder.store(call.pointer(1), old); });
    return succeeds;
}

Value initialise(Call& call) {
    call.builder.store(call.pointer(0), call.value(1));
    return {};
}

Value fence(Call& call) { return call.builder.add(Op::Fence, 0, {}, call.option<Scope>()); }

Value flaggedFence(Call& call, Scope scope) {
    const std::uint64_t lacking = ~call.value(0).constant().value_or(0) & (ir::localFence | ir::globalFence);
    return call.builder.add(Op::Fence, 0, {}, scope, lacking);
}

Value memoryFence(Call& call) { return flaggedFence(call, Scope::Device); }

Value orderedFence(Call& call) {
    return call.value(1).constant() == 0 ? Value() : flaggedFence(call, memoryScope(call, 2));
}

constexpr Builtin openCl[]{
    {"atomic_add atom_add", relaxed, Combine::Add},
    {"atomic_sub atom_sub", relaxed, Combine::Sub},
    {"atomic_and atom_and", relaxed, Combine::And},
    {"atomic_or atom_or", relaxed, Combine::Or},
    {"atomic_xor atom_xor", relaxed, Combine::Xor},
    {"atomic_min atom_min", relaxed, Combine::SMin},
    {"atomic_max atom_max", relaxed, Combine::SMax},
    {"atomic_xchg atom_xchg", relaxed, Combine::Replace},
    {"atomic_cmpxchg atom_cmpxchg", relaxed, Combine::CompareExchange},
    {"atomic_inc atom_inc", stepByOne, Combine::Add},
    {"atomic_dec atom_dec", stepByOne, Combine::Sub},
    {"atomic_fetch_add*", ordered, Combine::Add},
    {"atomic_fetch_sub*", ordered, Combine::Sub},
    {"atomic_fetch_and*", ordered, Combine::And},
    {"atomic_fetch_or*", ordered, Combine::Or},
    {"atomic_fetch_xor*", ordered, Combine::Xor},
    {"atomic_fetch_min*", ordered, Combine::SMin},
    {"atomic_fetch_max*", ordered, Combine::SMax},
    {"atomic_exchange* atomic_store*", ordered, Combine::Replace},
    {"atomic_load*", loadOrdered},
    {"atomic_compare_exchange_strong*", compareExchange, false},
    {"atomic_compare_exchange_weak*", compareExchange, true},
    {"atomic_flag_test_and_set*", changeFlag, true},
    {"atomic_flag_clear*", changeFlag, false},
    {"atomic_init", initialise},
    // The standard limits these to the group, but programs use them between groups. The wider scope can only turn a
    // defect into `undecided`.
    {"mem_fence read_mem_fence write_mem_fence", memoryFence},
    {"atomic_work_item_fence", orderedFence},
};

constexpr Builtin cuda[]{
    {"atomicAdd* llvm.nvvm.atomic.add*", scoped, Combine::Add},
    {"atomicSub*", scoped, Combine::Sub},
    {"atomicAnd* llvm.nvvm.atomic.and*", scoped, Combine::And},
    {"atomicOr* llvm.nvvm.atomic.or*", scoped, Combine::Or},
    {"atomicXor* llvm.nvvm.atomic.xor*", scoped, Combine::Xor},
    {"atomicMin*", scoped, Combine::SMin},
    {"atomicMax*", scoped, Combine::SMax},
    {"atomicExch* llvm.nvvm.atomic.exch*", scoped, Combine::Replace},
    {"atomicCAS* llvm.nvvm.atomic.cas*", scoped, Combine::CompareExchange},
    {"atomicInc* llvm.nvvm.atomic.inc* llvm.nvvm.atomic.load.inc*", scoped, Combine::WrappingIncrement},
    {"atomicDec* llvm.nvvm.atomic.dec* llvm.nvvm.atomic.load.dec*", scoped, Combine::WrappingDecrement},
    {"__threadfence_block llvm.nvvm.membar.cta", fence, Scope::Group},
    {"__threadfence __threadfence_system llvm.nvvm.membar.gl llvm.nvvm.membar.sys", fence, Scope::Device},
};

} // namespace

Combine combineFor(Combine combine, bool isSigned, bool isFloat) {
    constexpr std::array<Combine, 3> variants[]{{Combine::Add, Combine::Add, Combine::FloatAdd},
                                                {Combine::Mul, Combine::Mul, Combine::FloatMul},
                                                {Combine::SMin, Combine::UMin, Combine::FloatMin},
                                                {Combine::SMax, Combine::UMax, Combine::FloatMax}};
    for (const auto& [forSigned, forUnsigned, forFloat] : variants)
        if (combine == forSigned)
            return isFloat ? forFloat : isSigned ? forSigned : forUnsigned;
    return combine;
}

Scope memoryScope(const Call& call, std::size_t index) {
    // In the order of `memory_scope`, whose fourth value is all devices.
    constexpr Scope scopes[]{Scope::WorkItem, Scope::Group, Scope::Device, Scope::Device, Scope::SubGroup};
    if (call.constant(index) >= std::size(scopes))
        call.refuse("is given no valid scope");
    return scopes[call.constant(index)];
}

Value atomic(Lane pointer, const ir::Atomic& how, llvm::ArrayRef<Value> values) {
    Builder& builder = *pointer.bits.builder;
    llvm::SmallVector<Value> operands{pointer.object, pointer.bits};
    operands.append(values.begin(), values.end());
    return builder.add(Op::Atomic, values[0].width(), operands, how);
}

Family atomicBuiltins() { return {openCl, cuda}; }

} // namespace gridproof::frontend::lower
