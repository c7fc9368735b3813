// Closed intervals of integers. An end that grows too large becomes infinite, which is always sound.
#pragma once

#include "support/integer.h"

#include <algorithm>
#include <stdexcept>

namespace gridproof::solver {

inline constexpr Integer infinity = powerOfTwo(125);

/// A coefficient that does not fit. Whoever catches it must give up on the term or the query.
struct Overflow : std::overflow_error {
    Overflow() : std::overflow_error("a number is too large for the solver") {}
};

inline Integer checkedAdd(Integer a, Integer b) {
    Integer sum = 0;
    if (__builtin_add_overflow(a, b, &sum) || sum >= infinity || sum <= -infinity)
        throw Overflow();
    return sum;
}

inline Integer saturatingMultiply(Integer a, Integer b) {
    if (a == static_cast<std::int64_t>(a) && b == static_cast<std::int32_t>(b))
        return a * b;
    Integer product = 0;
    if (__builtin_mul_overflow(a, b, &product))
        return (a < 0) == (b < 0) ? infinity : -infinity;
    return std::clamp(product, -infinity, infinity);
}

inline Integer checkedMultiply(Integer a, Integer b) { return checkedAdd(saturatingMultiply(a, b), 0); }

struct Range {
    Integer low = -infinity;
    Integer high = infinity;

    static Range of(Integer value) { return between(value, value); }
    static Range between(Integer low, Integer high) {
        return {std::clamp(low, -infinity, infinity - 1), std::clamp(high, 1 - infinity, infinity)};
    }
    static Range ofWidth(unsigned width, bool isSigned) {
        const Integer low = isSigned ? -powerOfTwo(width - 1) : 0;
        return {low, low + powerOfTwo(width) - 1};
    }

    bool hasLow() const { return low > -infinity; }
    bool hasHigh() const { return high < infinity; }
    bool isFinite() const { return hasLow() && hasHigh(); }
    bool isEmpty() const { return low > high; }
    bool isPoint() const { return low == high; }
    bool contains(Integer value) const { return low <= value && value <= high; }
    bool contains(Range other) const { return low <= other.low && other.high <= high; }
    bool operator==(const Range&) const = default;

    Range meet(Range other) const { return {std::max(low, other.low), std::min(high, other.high)}; }
    Range join(Range other) const { return {std::min(low, other.low), std::max(high, other.high)}; }
    Range operator-() const { return {-high, -low}; }
    Range operator+(Range other) const {
        return between(hasLow() && other.hasLow() ? low + other.low : -infinity,
                       hasHigh() && other.hasHigh() ? high + other.high : infinity);
    }
    Range operator-(Range other) const { return *this + -other; }
    Range operator*(Integer factor) const {
        const Integer a = saturatingMultiply(low, factor), b = saturatingMultiply(high, factor);
        return between(std::min(a, b), std::max(a, b));
    }
    Range operator*(Range other) const { return (*this * other.low).join(*this * other.high); }

    /// The x for which factor * x is in this range.
    Range preimage(Integer factor) const {
        if (factor < 0)
            return (-*this).preimage(-factor);
        if (factor == 1)
            return *this;
        return {hasLow() ? ceilDivide(low, factor) : low, hasHigh() ? floorDivide(high, factor) : high};
    }

    /// Quotients, rounded down, by any positive member of `divisor`.
    Range quotient(Range divisor) const {
        const Integer least = std::max<Integer>(divisor.low, 1), most = std::max<Integer>(divisor.high, 1);
        return {hasLow() ? floorDivide(low, low < 0 ? least : most) : low,
                hasHigh() ? floorDivide(high, high < 0 ? most : least) : high};
    }
};

/// The number of bits in a value that is not negative.
constexpr unsigned bitLength(Integer value) {
    unsigned length = 0;
    for (; value > 0; value >>= 1)
        ++length;
    return length;
}

} // namespace gridproof::solver
