// Exact integers, wide enough for any machine value and for the product of two sizes.
#pragma once

#include <cstdint>
#include <string>

namespace gridproof {

__extension__ using Integer = __int128;

constexpr Integer powerOfTwo(unsigned exponent) { return Integer{1} << exponent; }

constexpr Integer magnitude(Integer value) { return value < 0 ? -value : value; }

/// Division that rounds down, for a positive divisor.
constexpr Integer floorDivide(Integer value, Integer divisor) {
    return value / divisor - (value % divisor < 0 ? 1 : 0);
}

constexpr Integer ceilDivide(Integer value, Integer divisor) { return -floorDivide(-value, divisor); }

/// The remainder in [0, divisor).
constexpr Integer floorModulo(Integer value, Integer divisor) {
    const Integer remainder = value % divisor;
    return remainder < 0 ? remainder + divisor : remainder;
}

constexpr Integer greatestCommonDivisor(Integer a, Integer b) {
    while (b != 0) {
        const Integer rest = a % b;
        a = b;
        b = rest;
    }
    return magnitude(a);
}

/// The number that the low `width` bits of `value` stand for.
constexpr Integer wrapTo(Integer value, unsigned width, bool isSigned) {
    const Integer low = value & (powerOfTwo(width) - 1);
    return isSigned && low >= powerOfTwo(width - 1) ? low - powerOfTwo(width) : low;
}

std::string toString(Integer value);

} // namespace gridproof
