// What a value depends on, besides the launch and the buffers' contents.
//
// An opaque value is one that replay has made up, so no defect may depend on it. The other taints are legal, and only
// label a defect: it needs an undefined value, uninitialised memory, or one order of the work-items.
#pragma once

#include "ir/kernel.h"

#include <map>
#include <unordered_map>

namespace gridproof::replay {

/// 0 is clean. Under `opaque` the low bits are the instruction to blame; otherwise, a set of undefined values.
using Taint = std::uint32_t;

inline constexpr Taint opaque = 1U << 31, uninitialised = 1U << 30, scheduled = 1U << 29;
inline constexpr Taint taintIndex = scheduled - 1;

constexpr bool isOpaque(Taint taint) { return (taint & opaque) != 0; }

/// The bits of a value. For an Access, `bits` is an offset into `storage`.
struct Register {
    std::uint64_t bits = 0;
    Taint taint = 0;
    ir::ObjectId storage = ir::none;
};

class Taints {
public:
    Taint join(Taint a, Taint b) {
        if (b == 0 || a == b)
            return a;
        return a == 0 ? b : joinDistinct(a, b);
    }

    Taint undefined(ir::ValueId instruction);

    /// The instructions whose undefined results went into it, or the first few.
    const std::vector<ir::ValueId>& undefinedValues(Taint taint) const { return sets[taint & taintIndex]; }

private:
    Taint joinDistinct(Taint a, Taint b);
    Taint intern(const std::vector<ir::ValueId>& set);

    std::vector<std::vector<ir::ValueId>> sets{{}};
    std::map<std::vector<ir::ValueId>, Taint> indices{{{}, 0}};
    std::unordered_map<ir::ValueId, Taint> singles;
    std::unordered_map<std::uint64_t, Taint> unions;
};

} // namespace gridproof::replay
