// Integer builtins. They compare and select where they can, which a solver over the integers likes better than masks.
#include "frontend/lower/builtins/builtin.h"

#include "ir/evaluate.h"

namespace gridproof::frontend::lower {
namespace {

using ir::FloatOp;

/// For a name that fixes the signedness, as `umin` and `llvm.smin` do.
enum class Sign { OfType, Signed, Unsigned };

bool isSigned(const Operands& x) {
    const auto sign = x.call.option<Sign>();
    return sign == Sign::OfType ? x.isSigned && (x.call.isSigned(1) || !x.b) : sign == Sign::Signed;
}

Value highest(Value x, bool isSigned) { return x.like(ir::lowBits(~0ULL, x.width() - (isSigned ? 1 : 0))); }
Value lowest(Value x, bool isSigned) { return isSigned ? ~highest(x, true) : x.like(0); }
Value isNegative(Value x) { return x.less(std::uint64_t{0}, true); }
Value shiftRight(Value x, Operand count, bool isSigned) { return x.apply(isSigned ? Op::AShr : Op::LShr, count); }
Value countOnes(Value x) { return x.builder->add(Op::Popcount, x.width(), {x}); }
Value leadingZeros(Value x) { return x.builder->add(Op::LeadingZeros, x.width(), {x}); }
Value trailingZeros(Value x) { return countOnes(~x & (x - 1)); }
Value productHigh(const Operands& x) { return x.a.apply(isSigned(x) ? Op::SMulHigh : Op::UMulHigh, x.b); }

Value lesser(const Operands& x, Value a, Value b) {
    return x.isFloat ? floating(FloatOp::Min, {a, b}) : minimum(a, b, isSigned(x));
}
Value greater(const Operands& x, Value a, Value b) {
    return x.isFloat ? floating(FloatOp::Max, {a, b}) : maximum(a, b, isSigned(x));
}
Value smaller(const Operands& x) { return lesser(x, x.a, x.b); }
Value larger(const Operands& x) { return greater(x, x.a, x.b); }

Value absolute(const Operands& x) {
    if (x.isFloat)
        return floating(FloatOp::Abs, {x.a});
    return x.isSigned ? select(isNegative(x.a), x.a.like(0) - x.a, x.a) : x.a;
}

Value distance(const Operands& x) { return select(x.a.less(x.b, isSigned(x)), x.b - x.a, x.a - x.b); }

Value saturatedSum(const Operands& x) {
    const Value top = highest(x.a, isSigned(x));
    const Value capped = select((top - x.b).less(x.a, isSigned(x)), top, x.a + x.b);
    if (!isSigned(x))
        return capped;
    const Value bottom = lowest(x.a, true);
    return select(isNegative(x.b), select(x.a.less(bottom - x.b, true), bottom, x.a + x.b), capped);
}

Value saturatedDifference(const Operands& x) {
    const Value bottom = lowest(x.a, isSigned(x));
    const Value floored = select(x.a.less(bottom + x.b, isSigned(x)), bottom, x.a - x.b);
    if (!isSigned(x))
        return floored;
    const Value top = highest(x.a, true);
    return select(isNegative(x.b), select((top + x.b).less(x.a, true), top, x.a - x.b), floored);
}

/// The result fits if the high half of the double-width sum only repeats the sign of the low half.
Value saturatedMultiplyAdd(const Operands& x) {
    const bool sign = isSigned(x);
    const auto extension = [&](Value low) { return sign ? isNegative(low).resize(low.width(), true) : low.like(0); };
    const Value low = x.a * x.b + x.c;
    const Value high = productHigh(x) + extension(x.c) + low.less(x.c).resize(low.width());
    const Value limit = sign ? select(isNegative(high), lowest(low, true), highest(low, true)) : highest(low, false);
    return select(high.equals(extension(low)), low, limit);
}

Value average(const Operands& x, bool roundsUp) {
    const bool sign = isSigned(x);
    if (x.a.width() < 64)
        return shiftRight(x.a.resize(64, sign) + x.b.resize(64, sign) + (roundsUp ? 1 : 0), 1, sign);
    return shiftRight(x.a, 1, sign) + shiftRight(x.b, 1, sign) + ((roundsUp ? x.a | x.b : x.a & x.b) & 1);
}
Value averageDown(const Operands& x) { return average(x, false); }
Value averageUp(const Operands& x) { return average(x, true); }

Value checkedProduct24(const Operands& x) {
    const auto fits = [&](Value factor) {
        return x.isSigned ? factor.like(-(1 << 23) - 1).less(factor, true) & factor.less(1 << 23, true)
                          : factor.less(1 << 24);
    };
    const Value outOfRange =
        x.call.builder.undefined(x.a.width(), "`" + x.call.callee.name + "` of an operand beyond 24 bits");
    return select(fits(x.a) & fits(x.b), x.a * x.b, outOfRange);
}

Value truncatedProduct24(const Operands& x) {
    return x.a.resize(24).resize(32, isSigned(x)) * x.b.resize(24).resize(32, isSigned(x));
}

/// The high or the low half of `high:low` once it is shifted by `count`, which is at most the width.
Value funnel(Value high, Value low, Value count, bool shiftsLeft) {
    const unsigned width = high.width();
    const Value up = shiftsLeft ? count : count.like(width) - count;
    const Value mixed = (high << up % width) | (low >> (up.like(width) - up) % width);
    return select(up.equals(std::uint64_t{0}), high, select(up.equals(width), low, mixed));
}

/// Reverses the order of the runs of `option` bits.
Value reverse(const Operands& x) {
    Value result = x.a;
    for (auto run = x.call.option<unsigned>(); run < x.a.width(); run *= 2) {
        const std::uint64_t mask = ~0ULL / ((std::uint64_t{1} << run) + 1);
        result = ((result >> run) & mask) | ((result & mask) << run);
    }
    return result;
}

/// The sign bit of a selector counts only for PTX's own instruction.
Value permuteBytes(const Operands& x) {
    const Value both = concatenate({x.a, x.b});
    llvm::SmallVector<Value> bytes;
    for (unsigned index = 0; index < 4; ++index) {
        const Value selector = (x.c >> 4 * index).resize(64);
        const Value byte = (both >> selector % 8 * 8).resize(8);
        bytes.push_back(x.call.option<bool>() ? select((selector % 16).less(8), byte, shiftRight(byte, 7, true))
                                              : byte);
    }
    return concatenate(bytes);
}

Value dotOfBytes(const Operands& x) {
    Value sum = x.c;
    for (unsigned bit = 0; bit < 32; bit += 8)
        sum = sum + (x.a >> bit).resize(8).resize(32, x.isSigned) * (x.b >> bit).resize(8).resize(32, x.isSigned);
    return sum;
}

/// `option` is the operation; the name starts with `s` or `u`.
Lanes withOverflow(Call& call) {
    const auto op = call.option<Op>();
    const bool sign = call.callee.name[5] == 's';
    const Value a = call.value(0);
    const Value b = call.value(1);
    const Value result = a.apply(op, b);
    if (op == Op::Mul)
        return {result, sign ? a.apply(Op::SMulHigh, b).differs(isNegative(result).resize(a.width(), true))
                             : a.apply(Op::UMulHigh, b).differs(a.like(0))};
    const Value wentBackwards = op == Op::Add ? result.less(a, sign) : a.less(result, sign);
    return {result, sign ? wentBackwards ^ isNegative(b) : wentBackwards};
}

/// LLVM's second operand says that the result for 0 is undefined.
Value undefinedAtZero(const Operands& x, Value result) {
    const Value isUndefined = x.b & x.a.equals(x.a.like(0));
    return select(isUndefined, x.call.builder.undefined(result.width(), "a count of the zeros in 0"), result);
}

Value extractBits(const Operands& x) {
    const unsigned width = x.a.width();
    const Value offset = x.b.resize(64);
    const Value count = x.c.resize(64);
    const Value top = x.a << (offset.like(width) - offset - count).resize(width);
    const Value field = shiftRight(top, (count.like(width) - count).resize(width), isSigned(x));
    return select(count.equals(count.like(0)), x.a.like(0), field);
}

constexpr Builtin openCl[]{
    {"abs_diff", 2, distance},
    {"add_sat", 2, saturatedSum},
    {"sub_sat", 2, saturatedDifference},
    {"mad_sat", 3, saturatedMultiplyAdd},
    {"hadd", 2, averageDown},
    {"rhadd", 2, averageUp},
    {"clamp", 3, [](const Operands& x) { return lesser(x, greater(x, x.a, x.b), x.c); }},
    {"clz", 1, [](const Operands& x) { return leadingZeros(x.a); }},
    {"ctz", 1, [](const Operands& x) { return trailingZeros(x.a); }},
    {"popcount", 1, [](const Operands& x) { return countOnes(x.a); }},
    {"mul_hi", 2, productHigh},
    {"mad_hi", 3, [](const Operands& x) { return productHigh(x) + x.c; }},
    {"mul24", 2, checkedProduct24},
    {"mad24", 3, [](const Operands& x) { return checkedProduct24(x) + x.c; }},
    {"rotate", 2, [](const Operands& x) { return funnel(x.a, x.a, x.b % x.a.width(), true); }},
    {"upsample", 2, [](const Operands& x) { return concatenate({x.b, x.a}); }},
    {"bit_reverse", 1, reverse, 1},
    {"bitfield_extract_signed", 3, extractBits, Sign::Signed},
    {"bitfield_extract_unsigned", 3, extractBits, Sign::Unsigned},
};

constexpr Builtin cuda[]{
    {"umin ullmin", 2, smaller, Sign::Unsigned},
    {"umax ullmax", 2, larger, Sign::Unsigned},
    {"llmin", 2, smaller},
    {"llmax", 2, larger},
    {"labs llabs", 1, absolute},
    {"__mul24 llvm.nvvm.mul24.i", 2, truncatedProduct24, Sign::Signed},
    {"__umul24 llvm.nvvm.mul24.ui", 2, truncatedProduct24, Sign::Unsigned},
    {"__mulhi __mul64hi llvm.nvvm.mulhi.i llvm.nvvm.mulhi.ll", 2, productHigh, Sign::Signed},
    {"__umulhi __umul64hi llvm.nvvm.mulhi.ui llvm.nvvm.mulhi.ull", 2, productHigh, Sign::Unsigned},
    {"__hadd", 2, averageDown, Sign::Signed},
    {"__uhadd", 2, averageDown, Sign::Unsigned},
    {"__rhadd", 2, averageUp, Sign::Signed},
    {"__urhadd", 2, averageUp, Sign::Unsigned},
    {"__sad", 3, [](const Operands& x) { return distance(x) + x.c; }, Sign::Signed},
    {"__usad", 3, [](const Operands& x) { return distance(x) + x.c; }, Sign::Unsigned},
    {"__clz __clzll", 1, [](const Operands& x) { return leadingZeros(x.a); }},
    {"__popc __popcll", 1, [](const Operands& x) { return countOnes(x.a); }},
    {"__ffs __ffsll", 1,
     [](const Operands& x) { return select(x.a.equals(x.a.like(0)), x.a, trailingZeros(x.a) + 1); }},
    {"__brev __brevll", 1, reverse, 1},
    {"__byte_perm", 3, permuteBytes, false},
    {"llvm.nvvm.prmt", 3, permuteBytes, true},
    {"__funnelshift_l", 3, [](const Operands& x) { return funnel(x.b, x.a, x.c % 32, true); }},
    {"__funnelshift_r", 3, [](const Operands& x) { return funnel(x.b, x.a, x.c % 32, false); }},
    {"__funnelshift_lc", 3, [](const Operands& x) { return funnel(x.b, x.a, minimum(x.c, 32, false), true); }},
    {"__funnelshift_rc", 3, [](const Operands& x) { return funnel(x.b, x.a, minimum(x.c, 32, false), false); }},
    {"__dp4a", 3, dotOfBytes},
};

constexpr Builtin common[]{
    {"min __gridproof_min", 2, smaller},
    {"max __gridproof_max", 2, larger},
    {"abs llvm.abs", 1, absolute},
    {"llvm.smin", 2, smaller, Sign::Signed},
    {"llvm.umin", 2, smaller, Sign::Unsigned},
    {"llvm.smax", 2, larger, Sign::Signed},
    {"llvm.umax", 2, larger, Sign::Unsigned},
    {"llvm.sadd.sat", 2, saturatedSum, Sign::Signed},
    {"llvm.uadd.sat", 2, saturatedSum, Sign::Unsigned},
    {"llvm.ssub.sat", 2, saturatedDifference, Sign::Signed},
    {"llvm.usub.sat", 2, saturatedDifference, Sign::Unsigned},
    {"llvm.sadd.with.overflow llvm.uadd.with.overflow", withOverflow, Op::Add},
    {"llvm.ssub.with.overflow llvm.usub.with.overflow", withOverflow, Op::Sub},
    {"llvm.smul.with.overflow llvm.umul.with.overflow", withOverflow, Op::Mul},
    {"llvm.ctpop", 1, [](const Operands& x) { return countOnes(x.a); }},
    {"llvm.ctlz", 2, [](const Operands& x) { return undefinedAtZero(x, leadingZeros(x.a)); }},
    {"llvm.cttz", 2, [](const Operands& x) { return undefinedAtZero(x, trailingZeros(x.a)); }},
    {"llvm.bitreverse", 1, reverse, 1},
    {"llvm.bswap", 1, reverse, 8},
    {"llvm.fshl", 3, [](const Operands& x) { return funnel(x.a, x.b, x.c % x.a.width(), true); }},
    {"llvm.fshr", 3, [](const Operands& x) { return funnel(x.a, x.b, x.c % x.a.width(), false); }},
};

} // namespace

Family integerBuiltins() { return {openCl, cuda, common}; }

} // namespace gridproof::frontend::lower
