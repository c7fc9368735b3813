// Where each work-item has been, kept so that an access costs two indices until it turns out to be part of a defect.
#pragma once

#include "ir/witness.h"

#include <algorithm>
#include <span>

namespace gridproof::replay {

class Trail {
public:
    struct Iterations {
        std::uint32_t first = 0;
        std::uint32_t count = 0;
    };

    struct Barrier {
        ir::ValueId instruction = ir::none;
        std::uint32_t flags = 0;
        Iterations iterations;
        std::uint32_t previous = 0;
        std::uint32_t count = 0; ///< Of the barriers passed, this one included.
    };

    /// A work-item's place in its loops, and the last barrier that it passed.
    struct Mark {
        Iterations iterations;
        std::uint32_t barrier = 0;
    };

    std::span<const ir::Iteration> operator[](Iterations which) const {
        return std::span(iterations).subspan(which.first, which.count);
    }

    bool isSame(Iterations a, Iterations b) const {
        return std::ranges::equal((*this)[a], (*this)[b], {}, &ir::Iteration::number, &ir::Iteration::number);
    }

    std::vector<ir::Iteration> iterations;
    std::vector<Barrier> barriers{1}; ///< The first stands for the start of the kernel.
};

} // namespace gridproof::replay
