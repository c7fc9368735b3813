#include "ir/evaluate.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace gridproof::ir {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr std::uint64_t halfSign = 0x8000, halfInfinity = 0x7c00, halfNan = 0x7e00;

double halfValue(std::uint64_t bits) {
    const int exponent = static_cast<int>(bits >> 10 & 31);
    const double fraction = static_cast<double>(bits & 1023);
    double size = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
    if (exponent == 31)
        size = fraction == 0 ? infinity : std::numeric_limits<double>::quiet_NaN();
    return (bits & halfSign) != 0 ? -size : size;
}

std::uint64_t halfBits(double value) {
    const std::uint64_t sign = std::signbit(value) ? halfSign : 0;
    const double size = std::fabs(value);
    if (std::isnan(value))
        return sign | halfNan;
    if (size >= 65520)
        return sign | halfInfinity;
    const int exponent = std::max(std::ilogb(size), -14);
    // The significand's leading bit, and a carry out of it, add to the exponent field.
    const auto significand = static_cast<std::uint64_t>(std::nearbyint(std::ldexp(size, 10 - exponent)));
    return sign | ((static_cast<std::uint64_t>(exponent + 14) << 10) + significand);
}

/// A single is rounded straight from the integer, as going through a double would round twice.
template <typename Whole>
std::uint64_t fromInteger(Whole value, unsigned width) {
    return floatBits(width == 32 ? static_cast<float>(value) : static_cast<double>(value), width);
}

std::optional<std::uint64_t> toInteger(double value, unsigned width, bool isSigned, bool saturates) {
    const Integer lowest = isSigned ? -powerOfTwo(width - 1) : 0;
    const Integer beyond = lowest + powerOfTwo(width);
    const double whole = std::trunc(value);
    Integer result = 0;
    if (whole >= static_cast<double>(lowest) && whole < static_cast<double>(beyond))
        result = static_cast<Integer>(whole);
    else if (!saturates)
        return std::nullopt;
    else if (!std::isnan(value))
        result = whole < 0 ? lowest : beyond - 1;
    return lowBits(static_cast<std::uint64_t>(result), width);
}

} // namespace

double floatValue(Bits bits) {
    if (bits.width == 16)
        return halfValue(bits.value);
    if (bits.width == 32)
        return std::bit_cast<float>(static_cast<std::uint32_t>(bits.value));
    return std::bit_cast<double>(bits.value);
}

std::uint64_t floatBits(double value, unsigned width) {
    if (width == 16)
        return halfBits(value);
    if (width == 32)
        return std::bit_cast<std::uint32_t>(static_cast<float>(value));
    return std::bit_cast<std::uint64_t>(value);
}

// A double has over twice the digits of a single, so one operation in doubles, rounded again, is rounded correctly.
std::optional<std::uint64_t> evaluateFloat(FloatOp op, unsigned width, std::span<const Bits> operands) {
    if (op == FloatOp::Library)
        return std::nullopt;
    const Bits first = operands.front();
    const double a = floatValue(first);
    const double b = floatValue(operands.back());
    const std::uint64_t signBit = std::uint64_t{1} << (width - 1);
    switch (op) {
    case FloatOp::Add: return floatBits(a + b, width);
    case FloatOp::Sub: return floatBits(a - b, width);
    case FloatOp::Mul: return floatBits(a * b, width);
    case FloatOp::Div: return floatBits(a / b, width);
    case FloatOp::Negate: return first.value ^ signBit;
    case FloatOp::Abs: return first.value & ~signBit;
    case FloatOp::Min: return floatBits(std::isnan(a) || b < a ? b : a, width);
    case FloatOp::Max: return floatBits(std::isnan(a) || a < b ? b : a, width);
    case FloatOp::Floor: return floatBits(std::floor(a), width);
    case FloatOp::Ceil: return floatBits(std::ceil(a), width);
    case FloatOp::Truncate: return floatBits(std::trunc(a), width);
    case FloatOp::RoundEven: return floatBits(std::nearbyint(a), width);
    case FloatOp::RoundAway: return floatBits(std::round(a), width);
    case FloatOp::Equal: return a == b;
    case FloatOp::Less: return a < b;
    case FloatOp::LessEqual: return a <= b;
    case FloatOp::Resize: return floatBits(a, width);
    case FloatOp::FromSigned: return fromInteger(signExtend(first.value, first.width), width);
    case FloatOp::FromUnsigned: return fromInteger(first.value, width);
    case FloatOp::ToSigned: return toInteger(a, width, true, false);
    case FloatOp::ToUnsigned: return toInteger(a, width, false, false);
    case FloatOp::ToSignedSaturated: return toInteger(a, width, true, true);
    case FloatOp::ToUnsignedSaturated: return toInteger(a, width, false, true);
    case FloatOp::Library: break;
    }
    return std::nullopt;
}

std::optional<std::uint64_t> evaluate(const Instruction& instruction, std::span<const Bits> operands) {
    if (instruction.op == Op::Float)
        return evaluateFloat(std::get<FloatOperation>(instruction.detail).op, instruction.width, operands);
    if (!isIntegerOperation(instruction.op))
        return std::nullopt;
    const auto operand = [&](std::size_t index) { return index < operands.size() ? operands[index].value : 0; };
    return evaluateInteger(instruction.op, instruction.width, operands.front().width, operand(0), operand(1),
                           operand(2));
}

std::uint64_t combine(Combine how, unsigned width, std::uint64_t old, std::uint64_t value, std::uint64_t expected) {
    const auto asFloats = [&](FloatOp op) {
        return *evaluateFloat(op, width, std::array{Bits{old, width}, Bits{value, width}});
    };
    switch (how) {
    case Combine::Add: return lowBits(old + value, width);
    case Combine::Sub: return lowBits(old - value, width);
    case Combine::And: return old & value;
    case Combine::Or: return old | value;
    case Combine::Xor: return old ^ value;
    case Combine::SMin: return signExtend(value, width) < signExtend(old, width) ? value : old;
    case Combine::SMax: return signExtend(value, width) > signExtend(old, width) ? value : old;
    case Combine::UMin: return std::min(old, value);
    case Combine::UMax: return std::max(old, value);
    case Combine::Mul: return lowBits(old * value, width);
    case Combine::FloatAdd: return asFloats(FloatOp::Add);
    case Combine::FloatMin: return asFloats(FloatOp::Min);
    case Combine::FloatMax: return asFloats(FloatOp::Max);
    case Combine::FloatMul: return asFloats(FloatOp::Mul);
    case Combine::Keep: return old;
    case Combine::Replace: return value;
    case Combine::CompareExchange: return old == expected ? value : old;
    case Combine::WrappingIncrement: return old >= value ? 0 : old + 1;
    case Combine::WrappingDecrement: return old == 0 || old > value ? value : old - 1;
    }
    return old;
}

std::uint64_t identity(Combine how, unsigned width) {
    const std::uint64_t ones = lowBits(~0ULL, width);
    switch (how) {
    case Combine::And:
    case Combine::UMin: return ones;
    case Combine::SMin: return ones >> 1;
    case Combine::SMax: return (ones >> 1) + 1;
    case Combine::Mul: return 1;
    case Combine::FloatMin: return floatBits(infinity, width);
    case Combine::FloatMax: return floatBits(-infinity, width);
    case Combine::FloatMul: return floatBits(1, width);
    default: return 0;
    }
}

} // namespace gridproof::ir
