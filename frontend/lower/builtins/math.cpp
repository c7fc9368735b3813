// Float builtins. Those that often lead to an index are made of basic operations, so that their ranges can be inferred.
#include "frontend/lower/builtins/builtin.h"

#include "ir/evaluate.h"

#include <bit>
#include <cmath>
#include <numbers>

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

/// `__nv_sinf`, `sinf` and `llvm.sin` are all `sin`. So are the fast forms, as no function's precision is modelled.
std::string libraryName(const Call& call) {
    llvm::StringRef name = call.callee.name;
    for (const char* prefix : {"llvm.", "__nv_", "fast_", "native_", "half_", "__"})
        name.consume_front(prefix);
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
    call.requireNoPointers();
    Lanes lanes;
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

/// OpenCL returns the sine, and CUDA has a pointer for it.
Lanes sineAndCosine(Call& call) {
    const auto each = [&](const char* function) {
        Lanes lanes;
        for (const Lane& angle : call.argument(0).lanes)
            lanes.push_back(floating(FloatOp::Library, {angle.bits}, 0, function));
        return lanes;
    };
    const bool returnsSine = call.arguments.size() == 2;
    if (!returnsSine)
        storeResult(call, 1, each("sin"));
    storeResult(call, returnsSine ? 1 : 2, each("cos"));
    return each("sin");
}

Lanes splitExponent(Call& call) {
    Lanes exponents;
    Lanes fractions;
    for (const Lane& lane : call.argument(0).lanes) {
        const Value x = lane.bits;
        const unsigned fractionBits = std::countr_zero(*real(x, 1).constant());
        const Value size = x % signBit(x);
        const Value field = size >> fractionBits;
        const Value subnormal =
            x.like(x.width() - fractionBits) - call.builder.add(Op::LeadingZeros, x.width(), {size});
        const Value exponent = select(isTrue(field), field, subnormal) - (real(x, 0.5) >> fractionBits);
        exponents.push_back(select(isTrue(size) & size.less(real(x, INFINITY)), exponent, x.like(0)).resize(32, true));
        const Value scale = exponents.back().bits.like(0) - exponents.back().bits;
        fractions.push_back(floating(FloatOp::Library, {x, scale}, 0, "ldexp"));
    }
    storeResult(call, 1, exponents);
    return fractions;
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

Value smoothStep(const Operands& x) {
    const Value t = unitClamp(floating(FloatOp::Div, {difference(x.c, x.a), difference(x.b, x.a)}));
    return product(product(t, t), difference(real(t, 3), sum(t, t)));
}

Value signOf(const Operands& x) {
    const Value zero = real(x.a, 0);
    const Value atZero = select(floating(FloatOp::Equal, {x.a, zero}), x.a, zero);
    return select(isLess(zero, x.a), real(x.a, 1), select(isLess(x.a, zero), real(x.a, -1), atZero));
}

Value innerProduct(const Lanes& a, const Lanes& b) {
    Value total = product(a[0].bits, b[0].bits);
    for (std::size_t lane = 1; lane < a.size(); ++lane)
        total = sum(total, product(a[lane].bits, b[lane].bits));
    return total;
}

Value lengthOf(const Lanes& vector) { return floating(FloatOp::Library, {innerProduct(vector, vector)}, 0, "sqrt"); }

/// Of floats, or with cl_khr_integer_dot_product of bytes.
Value dotProduct(Call& call) {
    const std::size_t count = call.argument(0).lanes.size();
    if (call.argument(1).lanes.size() != count)
        call.refuse();
    if (call.returnsFloat)
        return innerProduct(call.argument(0).lanes, call.argument(1).lanes);
    Value total = call.builder.constant(32, 0);
    for (std::size_t lane = 0; lane < count; ++lane)
        total =
            total + call.value(0, lane).resize(32, call.isSigned(0)) * call.value(1, lane).resize(32, call.isSigned(1));
    return total;
}

Value distanceBetween(Call& call) {
    Lanes step;
    for (std::size_t lane = 0; lane < call.argument(0).lanes.size(); ++lane)
        step.push_back(difference(call.value(0, lane), call.value(1, lane)));
    return lengthOf(step);
}

Lanes normalise(Call& call) {
    Lanes lanes = call.argument(0).lanes;
    const Value length = lengthOf(lanes);
    const Value isZero = floating(FloatOp::Equal, {length, real(length, 0)});
    for (Lane& lane : lanes)
        lane = select(isZero, lane.bits, floating(FloatOp::Div, {lane.bits, length}));
    return lanes;
}

Lanes crossProduct(Call& call) {
    Lanes lanes(call.result.fields.size(), real(call.value(0), 0));
    const auto term = [&](std::size_t a, std::size_t b) { return product(call.value(0, a % 3), call.value(1, b % 3)); };
    for (std::size_t lane = 0; lane < std::min<std::size_t>(lanes.size(), 3); ++lane)
        lanes[lane] = difference(term(lane + 1, lane + 2), term(lane + 2, lane + 1));
    return lanes;
}

Lanes pureUnknown(Call& call) {
    call.requireNoPointers();
    return call.unknownResult();
}

constexpr Builtin openCl[]{
    {"acospi asinpi atanpi atan2pi tanpi maxmag minmag nan pown powr rootn half_* native_*", library},
    {"length fast_length", [](Call& call) { return lengthOf(call.argument(0).lanes); }},
    {"distance fast_distance", distanceBetween},
    {"normalize fast_normalize", normalise},
    {"cross", crossProduct},
    {"native_divide half_divide", 2, binary, FloatOp::Div},
    {"native_recip half_recip", 1, [](const Operands& x) { return floating(FloatOp::Div, {real(x.a, 1), x.a}); }},
    {"degrees", 1, [](const Operands& x) { return product(x.a, real(x.a, 180 / std::numbers::pi)); }},
    {"radians", 1, [](const Operands& x) { return product(x.a, real(x.a, std::numbers::pi / 180)); }},
    {"smoothstep", 3, smoothStep},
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
    {"sincospi", libraryWithPointers},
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
    {"sincos __sincos", sineAndCosine},
    {"frexp", splitExponent},
    {"remquo", libraryWithPointers, 32},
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
