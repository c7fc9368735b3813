// GPUVerify's annotations, as frontend/prelude/gpuverify spells them: `__requires(e)` is
//
//     __gridproof_annotation(true), __gridproof_requires(e, "e")
//
// and the reads between the two calls are not checked.
#include "frontend/lower/builtins/builtin.h"

namespace gridproof::frontend::lower {
namespace {

enum class Statement { Requires, Assume, Assert };

Value begin(Call& call) {
    ++call.shared.annotationDepth;
    call.shared.isAssumed = call.isInKernel && call.constant(0) != 0;
    return {};
}

/// A helper function's precondition is an obligation of its caller.
Value finish(Call& call) {
    call.shared.annotationDepth -= call.shared.annotationDepth != 0 ? 1 : 0;
    call.shared.isAssumed = false;
    const auto statement = call.option<Statement>();
    const bool isPrecondition = statement == Statement::Requires && call.isInKernel;
    if (statement == Statement::Assume || isPrecondition)
        return call.builder.add(Op::Assume, 0, {isTrue(call.value(0))}, call.text(1), isPrecondition ? 1 : 0);
    return call.builder.add(Op::Assert, 0, {isTrue(call.value(0))}, call.text(1));
}

/// Another work-item may be spoken of in what is assumed, but not in what is checked.
Value inOtherWorkItem(Call& call) {
    if (call.shared.isAssumed)
        return call.builder.add(Op::Other, call.value(0).width(), {call.value(0)});
    return call.builder.unknown(call.resultWidth(), "another work-item's value, outside an assumption");
}

constexpr Builtin common[]{
    {"__other_int __other_bool __other_float", inOtherWorkItem},
    {"__gridproof_annotation", begin},
    {"__gridproof_requires", finish, Statement::Requires},
    {"__gridproof_assume", finish, Statement::Assume},
    {"__gridproof_assert", finish, Statement::Assert},
    {"__gridproof_opaque", [](Call& call) { return call.builder.arbitrary(Op::Unknown, call.result, call.text(0)); }},
};

} // namespace

Family annotationBuiltins() { return {{}, {}, common}; }

} // namespace gridproof::frontend::lower
