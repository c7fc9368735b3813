// Products of exact integers that stop at `huge`, where they would otherwise overflow.
#pragma once

#include "support/integer.h"

namespace gridproof {

/// Stands for any larger magnitude. It is far above any size, and low enough to add a few of.
inline constexpr Integer huge = powerOfTwo(120);

constexpr Integer saturatingProduct(Integer a, Integer b) {
    if (a != 0 && magnitude(b) > huge / magnitude(a))
        return (a < 0) == (b < 0) ? huge : -huge;
    return a * b;
}

} // namespace gridproof
