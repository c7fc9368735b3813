// Conversions with a rounding mode or with saturation, and casts that keep the bits.
#include "frontend/lower/builtins/builtin.h"

#include "ir/evaluate.h"

namespace gridproof::frontend::lower {
namespace {

using ir::FloatOp;

struct Conversion {
    bool toSigned = false;
    bool toFloat = false;
    bool saturates = false;
    llvm::StringRef rounding; ///< As the name has it; empty for the default.
};

/// OpenCL's and CUDA's names for each mode.
FloatOp roundingOf(llvm::StringRef mode, FloatOp otherwise) {
    constexpr std::tuple<const char*, const char*, FloatOp> modes[]{{"rte", "rn", FloatOp::RoundEven},
                                                                    {"rtz", "rz", FloatOp::Truncate},
                                                                    {"rtp", "ru", FloatOp::Ceil},
                                                                    {"rtn", "rd", FloatOp::Floor}};
    for (const auto& [openClName, cudaName, op] : modes)
        if (mode == openClName || mode == cudaName)
            return op;
    return otherwise;
}

Value saturate(Value x, bool fromSigned, unsigned width, bool toSigned) {
    const unsigned magnitudeBits = width - (toSigned ? 1 : 0);
    if (fromSigned && (!toSigned || width < x.width()))
        x = maximum(x, toSigned ? ~ir::lowBits(~0ULL, magnitudeBits) : 0, true);
    if (magnitudeBits < x.width() - (fromSigned ? 1 : 0))
        x = minimum(x, ir::lowBits(~0ULL, magnitudeBits), fromSigned);
    return x;
}

struct Error {
    Value isLarger; ///< In magnitude.
    Value isSmaller;
};

Error errorOf(FloatOp conversion, Value exact, Value rounded) {
    const Value size = floating(FloatOp::Abs, {rounded});
    if (conversion == FloatOp::Resize) {
        const Value got = floating(FloatOp::Resize, {size}, exact.width());
        const Value wanted = floating(FloatOp::Abs, {exact});
        return {floating(FloatOp::Less, {wanted, got}), floating(FloatOp::Less, {got, wanted})};
    }
    const bool isSigned = conversion == FloatOp::FromSigned;
    const Value wide = exact.resize(64, isSigned);
    const Value wanted = isSigned ? maximum(wide, wide.like(0) - wide, true) : wide;
    const Value got = floating(FloatOp::ToUnsignedSaturated, {size}, 64);
    // No float equals the value at which this saturates.
    return {wanted.less(got) | got.equals(~0ULL), got.less(wanted)};
}

Value convert(const Operands& x, bool fromSigned, const Conversion& how) {
    const unsigned width = x.call.resultWidth();
    if (how.toFloat) {
        const FloatOp fromInteger = fromSigned ? FloatOp::FromSigned : FloatOp::FromUnsigned;
        return roundToFloat(x.isFloat ? FloatOp::Resize : fromInteger, x.a, width, how.rounding);
    }
    if (!x.isFloat)
        return (how.saturates ? saturate(x.a, fromSigned, width, how.toSigned) : x.a).resize(width, fromSigned);
    const FloatOp rounding = roundingOf(how.rounding, FloatOp::Truncate);
    const Value whole = rounding == FloatOp::Truncate ? x.a : floating(rounding, {x.a});
    if (how.saturates)
        return floating(how.toSigned ? FloatOp::ToSignedSaturated : FloatOp::ToUnsignedSaturated, {whole}, width);
    return floating(how.toSigned ? FloatOp::ToSigned : FloatOp::ToUnsigned, {whole}, width);
}

/// The suffix is as in `convert_uchar4_sat_rte`.
Value convertOpenCl(const Operands& x) {
    const llvm::StringRef suffix = x.call.suffix();
    return convert(x, x.isSigned,
                   {!suffix.starts_with("u"), x.call.returnsFloat, suffix.contains("_sat"), suffix.rsplit('_').second});
}

/// The suffix is as in `__float2uint_rn`. `option` says whether the operand is signed.
Value convertCuda(const Operands& x) {
    const auto [target, rounding] = x.call.suffix().split('_');
    return convert(x, x.call.option<bool>(),
                   {!target.starts_with("u"), x.call.returnsFloat || target == "half", true, rounding});
}

Value sameBits(const Operands& x) { return x.a; }
Value resizeFloat(const Operands& x) { return floating(FloatOp::Resize, {x.a}, x.call.resultWidth()); }

constexpr Builtin openCl[]{{"convert_*", 1, convertOpenCl}};

constexpr Builtin cuda[]{
    {"__float2* __double2* __int2* __ll2*", 1, convertCuda, true},
    {"__uint2* __ull2*", 1, convertCuda, false},
    {"__float_as_int __float_as_uint __int_as_float __uint_as_float __double_as_longlong __longlong_as_double "
     "__double2loint llvm.nvvm.bitcast.* llvm.nvvm.d2i.lo",
     1, sameBits},
    {"__double2hiint llvm.nvvm.d2i.hi", 1, [](const Operands& x) { return x.a >> 32; }},
    {"__hiloint2double", 2, [](const Operands& x) { return concatenate({x.b, x.a}); }},
    {"__half2float __gridproof_resize", 1, resizeFloat},
};

constexpr Builtin common[]{{"llvm.convert.to.fp16 llvm.convert.from.fp16", 1, resizeFloat}};

} // namespace

/// The nearest float, or its neighbour, whose bits differ by one.
Value roundToFloat(FloatOp conversion, Value x, unsigned width, llvm::StringRef mode) {
    const Value nearest = floating(conversion, {x}, width);
    const FloatOp rounding = roundingOf(mode, FloatOp::RoundEven);
    if (rounding == FloatOp::RoundEven || width > x.width())
        return nearest;
    const Error error = errorOf(conversion, x, nearest);
    const Value inwards = select(error.isLarger, nearest - 1, nearest);
    if (rounding == FloatOp::Truncate)
        return inwards;
    const Value isNegative = nearest.less(nearest.like(0), true);
    return select(rounding == FloatOp::Floor ? isNegative : ~isNegative, select(error.isSmaller, nearest + 1, nearest),
                  inwards);
}

Family conversionBuiltins() { return {openCl, cuda, common}; }

} // namespace gridproof::frontend::lower
