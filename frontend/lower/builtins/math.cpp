// Float builtins. Those that often lead to an index are made of basic operations, so that their ranges can be inferred.
#include "frontend/lower/builtins/builtin.h"

#include "ir/evaluate.h"

#include <bit>

namespace gridproof::frontend::lower {
namespace {

using ir::FloatOp;

Value real(Value like, double number) { return like.like(ir::floatBits(number, like.width())); }
Value sum(Value a, Value b) { return floating(FloatOp::Add, {a, b}); }
Value difference(Value a, Value b) { return floating(FloatOp::Sub, {a, b}); }
Value product(Value a, Value b) { return floating(FloatOp::Mul, {a, b}); }
Value isLess(Value a, Value b) { return floating(FloatOp::Less, {a, b}); }
Value signBit(Value x) { return x.like(std::uint64_t{1} << (x.width() - 1)); }
Value unitClamp(Value x) { return floating(FloatOp::Min, {floating(FloatOp::Max, {x, real(x, 0)}), real(x, 1)}); }

Value unary(const Operands& x) { return floating(x.call.option<FloatOp>(), {x.a}); }
Value binary(const Operands& x) { return floating(x.call.option<FloatOp>(), {x.a, x.b}); }
Value roundToInteger(const Operands& x) { return floating(FloatOp::ToSigned, {unary(x)}, x.call.resultWidth()); }

/// `__nv_sinf`, `sinf` and `llvm.sin` are all `sin`.
std::string libraryName(const Call& call) {
    llvm::StringRef name = call.callee.name;
    if (!name.consume_front("llvm."))
        name.consume_front("__nv_");
    if (name.ends_with("f") && name != "erf" && name != "modf" && name != "normcdf")
        name = name.drop_back();
    return name.str();
}

/// Of the arguments that are no pointers. `part` tells apart the results of one function.
Value libraryResult(const Call& call, std::size_t lane, unsigned width, const std::string& part = "") {
    llvm::SmallVector<Value> operands{call.value(0, lane)};
    for (std::size_t index = 1; index < call.arguments.size(); ++index)
        if (!call.argument(index).lanes[0].object)
            operands.push_back(call.value(index, lane));
    return floating(FloatOp::Library, operands, width, libraryName(call) + part);
}

Lanes library(Call& call) {
    Lanes lanes;
    for (std::size_t index = 0; index < call.arguments.size(); ++index)
        if (call.argument(index).lanes[0].object)
            call.refuse();
    for (std::size_t lane = 0; lane < call.result.fields.size(); ++lane)
        lanes.push_back(libraryResult(call, lane, call.result.fields[lane].width));
    return lanes;
}

void storeResult(Call& call, std::size_t pointer, const Lanes& lanes) {
    Layout layout = packed(lanes.size(), lanes[0].bits.width());
    layout.bytes = std::bit_ceil(layout.bytes);
    call.builder.store(call.pointer(pointer), layout, lanes);
}

/// Further results go through the pointers. `option` is their width, if it is not the operand's.
Lanes libraryWithPointers(Call& call) {
    const std::size_t count = call.argument(0).lanes.size();
    const unsigned width = call.value(0).width();
    Lanes returned;
    for (std::size_t index = 0; index < call.arguments.size(); ++index) {
        if (index != 0 && !call.argument(index).lanes[0].object)
            continue;
        Lanes lanes;
        const bool hasOwnWidth = index != 0 && call.option<unsigned>() != 0;
        for (std::size_t lane = 0; lane < count; ++lane)
            lanes.push_back(
                libraryResult(call, lane, hasOwnWidth ? call.option<unsigned>() : width, "." + std::to_string(index)));
        if (index == 0)
            returned = std::move(lanes);
        else
            storeResult(call, index, lanes);
    }
    return returned;
}

/// `fract` and `modf`, whose whole part is rounded as `option` says.
Lanes splitAtPoint(Call& call) {
    Lanes wholes;
    Lanes fractions;
    for (const Lane& lane : call.argument(0).lanes) {
        const Value x = lane.bits;
        const Value whole = floating(call.option<FloatOp>(), {x});
        const Value rest = difference(x, whole);
        const Value belowOne = real(x, 1) - 1;
        const Value fraction = select(floating(FloatOp::Equal, {x, whole}), x & signBit(x), rest);
        wholes.push_back(whole);
        fractions.push_back(select(isLess(belowOne, fraction), belowOne, fraction));
    }
    storeResult(call, 1, wholes);
    return fractions;
}

/// A double holds the product of two floats exactly.
Value fusedMultiplyAdd(const Operands& x) {
    if (x.a.width() == 64)
        return floating(FloatOp::Library, {x.a, x.b, x.c}, 0, "fma");
    const auto wide = [](Value operand) { return floating(FloatOp::Resize, {operand}, 64); };
    return floating(FloatOp::Resize, {sum(product(wide(x.a), wide(x.b)), wide(x.c))}, x.a.width());
}

Value signOf(const Operands& x) {
    const Value zero = real(x.a, 0);
    const Value atZero = select(floating(FloatOp::Equal, {x.a, zero}), x.a, zero);
    return select(isLess(zero, x.a), real(x.a, 1), select(isLess(x.a, zero), real(x.a, -1), atZero));
}

/// Each lane of the result depends on all lanes of the arguments.
Lanes geometric(Call& call) {
    llvm::SmallVector<Value> operands;
    for (std::size_t index = 0; index < call.callee.parameters.size(); ++index)
        for (std::size_t lane = 0; lane < call.argument(index).lanes.size(); ++lane)
            operands.push_back(call.value(index, lane));
    Lanes lanes;
    for (const Field& field : call.result.fields)
        lanes.push_back(
            floating(FloatOp::Library, operands, field.width, call.callee.name + "." + std::to_string(lanes.size())));
    return lanes;
}

/// Of floats, or with cl_khr_integer_dot_product of bytes.
Value dotProduct(Call& call) {
    Value total;
    for (std::size_t lane = 0; lane < call.argument(0).lanes.size(); ++lane) {
        const Value a = call.value(0, lane);
        const Value b = call.value(1, lane);
        if (call.returnsFloat)
            total = total ? sum(total, product(a, b)) : product(a, b);
        else
            total = a.resize(32, call.isSigned(0)) * b.resize(32, call.isSigned(1)) +
                    (total ? total : call.builder.constant(32, 0));
    }
    return total;
}

Lanes pureUnknown(Call& call) {
    for (const Argument& argument : call.arguments)
        if (argument.lanes.empty() || argument.lanes[0].object)
            call.refuse();
    return call.unknownResult();
}

constexpr Builtin openCl[]{
    {"acospi asinpi atanpi atan2pi tanpi maxmag minmag nan pown powr rootn degrees radians smoothstep half_* native_*",
     library},
    {"length fast_length distance fast_distance normalize fast_normalize cross", geometric},
    {"dot", dotProduct},
    {"fract", splitAtPoint, FloatOp::Floor},
    {"lgamma_r", libraryWithPointers, 32},
    {"mix", 3, [](const Operands& x) { return sum(x.a, product(difference(x.b, x.a), x.c)); }},
    {"step", 2, [](const Operands& x) { return select(isLess(x.b, x.a), real(x.a, 0), real(x.a, 1)); }},
    {"sign", 1, signOf},
    {"dot_acc_sat* dot_4x8packed_* bitfield_insert amd_* arm_dot* qcom_dot*", pureUnknown},
};

constexpr Builtin cuda[]{
    {"erfinv erfcinv erfcx normcdf normcdfinv rcbrt rhypot norm3d norm4d rnorm3d rnorm4d scalbn scalbln j0 j1 jn y0 y1 "
     "yn cyl_bessel_i0 cyl_bessel_i1 powi __sin __cos __tan __tanh __exp __exp10 __log __log2 __log10 __pow __fadd_r* "
     "__fsub_r* __fmul_r* __fdiv_r* __fmaf_r* __fmaf_ieee_r* __frcp_r* __fsqrt_r* __frsqrt_r* __dadd_r* __dsub_r* "
     "__dmul_r* __ddiv_r* __fma_r* __drcp_r* __dsqrt_r*",
     library},
    {"sincospi __sincos", libraryWithPointers},
    {"__fadd_rn __dadd_rn", 2, binary, FloatOp::Add},
    {"__fsub_rn __dsub_rn", 2, binary, FloatOp::Sub},
    {"__fmul_rn __dmul_rn", 2, binary, FloatOp::Mul},
    {"__fdiv_rn __ddiv_rn __fdivide fdivide", 2, binary, FloatOp::Div},
    {"__fmaf_rn __fma_rn", 3, fusedMultiplyAdd},
    {"__saturate", 1, [](const Operands& x) { return unitClamp(x.a); }},
    {"__vabs* __vadd* __vavg* __vcmp* __vhadd* __vmax* __vmin* __vneg* __vsad* __vset* __vsub* __dp2a_* __fns "
     "__gridproof_unknown",
     pureUnknown},
};

constexpr Builtin common[]{
    {"acos acosh asin asinh atan atan2 atanh cbrt cos cosh cospi erf erfc exp exp2 exp10 expm1 fdim fmod hypot ilogb "
     "ldexp lgamma log log2 log10 log1p logb nextafter pow remainder rsqrt sin sinh sinpi sqrt tan tanh tgamma "
     "llvm.sqrt llvm.sin llvm.cos llvm.tan llvm.asin llvm.acos llvm.atan llvm.sinh llvm.cosh llvm.tanh llvm.pow "
     "llvm.powi llvm.exp llvm.exp2 llvm.exp10 llvm.log llvm.log2 llvm.log10 llvm.ldexp llvm.minimum llvm.maximum",
     library},
    {"sincos", libraryWithPointers},
    {"frexp remquo", libraryWithPointers, 32},
    {"modf", splitAtPoint, FloatOp::Truncate},
    {"fabs llvm.fabs", 1, unary, FloatOp::Abs},
    {"floor llvm.floor", 1, unary, FloatOp::Floor},
    {"ceil llvm.ceil", 1, unary, FloatOp::Ceil},
    {"trunc llvm.trunc", 1, unary, FloatOp::Truncate},
    {"rint nearbyint llvm.rint llvm.nearbyint llvm.roundeven", 1, unary, FloatOp::RoundEven},
    {"round llvm.round", 1, unary, FloatOp::RoundAway},
    {"lrint llrint llvm.lrint llvm.llrint", 1, roundToInteger, FloatOp::RoundEven},
    {"lround llround llvm.lround llvm.llround", 1, roundToInteger, FloatOp::RoundAway},
    {"fmin llvm.minnum", 2, binary, FloatOp::Min},
    {"fmax llvm.maxnum", 2, binary, FloatOp::Max},
    {"mad llvm.fmuladd", 3, [](const Operands& x) { return sum(product(x.a, x.b), x.c); }},
    {"fma llvm.fma", 3, fusedMultiplyAdd},
    {"copysign llvm.copysign", 2,
     [](const Operands& x) {
         const Value size = floating(FloatOp::Abs, {x.a});
         return select(x.b.less(signBit(x.b)), size, floating(FloatOp::Negate, {size}));
     }},
};

} // namespace

Family mathBuiltins() { return {openCl, cuda, common}; }

} // namespace gridproof::frontend::lower
