// What the operations of kernel.h give on concrete values: the one definition that folding and replay share.
//
//     evaluateInteger(Op::SDiv, 8, 8, 0xf9, 2) == 0xfd      -7 / 2 is -3
//     evaluateInteger(Op::Shl, 8, 8, 1, 8) == nullopt       undefined
//
// Operands and results are zero-extended to 64 bits.
#pragma once

#include "ir/kernel.h"
#include "support/integer.h"

#include <bit>
#include <span>

namespace gridproof::ir {

struct Bits {
    std::uint64_t value = 0;
    unsigned width = 0;
};

constexpr std::uint64_t lowBits(std::uint64_t value, unsigned width) {
    return width >= 64 ? value : value & ((std::uint64_t{1} << width) - 1);
}

constexpr std::int64_t signExtend(std::uint64_t value, unsigned width) {
    return static_cast<std::int64_t>(value << (64 - width)) >> (64 - width);
}

/// The operations from Add to Select.
constexpr bool isIntegerOperation(Op op) { return op >= Op::Add && op <= Op::Select; }

/// The result, of `width` bits, where `a` has `operandWidth` bits. Nothing where it is undefined.
constexpr std::optional<std::uint64_t> evaluateInteger(Op op, unsigned width, unsigned operandWidth, std::uint64_t a,
                                                       std::uint64_t b = 0, std::uint64_t c = 0) {
    __extension__ using Product = unsigned __int128;
    const auto wrapped = [width](auto value) { return lowBits(static_cast<std::uint64_t>(value), width); };
    const auto where = [&](bool defined, auto result) {
        return defined ? std::optional(wrapped(result())) : std::nullopt;
    };
    const std::int64_t signedA = signExtend(a, operandWidth);
    const std::int64_t signedB = signExtend(b, operandWidth);
    switch (op) {
    case Op::Add: return wrapped(a + b);
    case Op::Sub: return wrapped(a - b);
    case Op::Mul: return wrapped(a * b);
    case Op::UDiv: return where(b != 0, [&] { return a / b; });
    case Op::SDiv: return signedB == -1 ? wrapped(0 - a) : where(b != 0, [&] { return signedA / signedB; });
    case Op::URem: return where(b != 0, [&] { return a % b; });
    case Op::SRem: return signedB == -1 ? wrapped(0) : where(b != 0, [&] { return signedA % signedB; });
    case Op::Shl: return where(b < width, [&] { return a << b; });
    case Op::LShr: return where(b < width, [&] { return a >> b; });
    case Op::AShr: return where(b < width, [&] { return signedA >> b; });
    case Op::And: return a & b;
    case Op::Or: return a | b;
    case Op::Xor: return a ^ b;
    case Op::UMulHigh: return wrapped(Product{a} * b >> width);
    case Op::SMulHigh: return wrapped(Integer{signedA} * signedB >> width);
    case Op::Popcount: return wrapped(std::popcount(a));
    case Op::LeadingZeros: return wrapped(operandWidth - std::bit_width(a));
    case Op::Eq: return a == b;
    case Op::Ne: return a != b;
    case Op::ULt: return a < b;
    case Op::ULe: return a <= b;
    case Op::SLt: return signedA < signedB;
    case Op::SLe: return signedA <= signedB;
    case Op::ZExt: return a;
    case Op::SExt: return wrapped(signedA);
    case Op::Trunc: return wrapped(a);
    case Op::Select: return a != 0 ? b : c;
    default: return std::nullopt;
    }
}

/// The number that a float of 16, 32 or 64 bits stands for.
double floatValue(Bits bits);

/// The nearest float of `width` bits, with ties to even.
std::uint64_t floatBits(double value, unsigned width);

/// Nothing where the result is undefined, and for FloatOp::Library, whose last bits differ between devices.
std::optional<std::uint64_t> evaluateFloat(FloatOp op, unsigned width, std::span<const Bits> operands);

/// An integer or float operation on its operands. Nothing as above, and for any other instruction.
std::optional<std::uint64_t> evaluate(const Instruction& instruction, std::span<const Bits> operands);

/// What an atomic leaves in a cell that held `old`; also one step of a reduction.
std::uint64_t combine(Combine how, unsigned width, std::uint64_t old, std::uint64_t value, std::uint64_t expected = 0);

/// What an exclusive scan gives its first member.
std::uint64_t identity(Combine how, unsigned width);

} // namespace gridproof::ir
