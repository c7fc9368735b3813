// Scans over a tile: one collective for a sum of numbers, and else a ladder of shuffles.
#pragma once

#include <cooperative_groups.h>

template <class T>
__device__ T __tile_inclusive_scan(unsigned size, T);
template <class T>
__device__ T __tile_exclusive_scan(unsigned size, T);

namespace cooperative_groups {

template <unsigned Distance = 1, unsigned Size, class Parent, class T, class Operator = plus<T>>
__GP_DEVICE T inclusive_scan(const thread_block_tile<Size, Parent>& tile, T value, Operator combine = {}) {
    if constexpr (__is_arithmetic(T) && __is_same(Operator, plus<T>)) {
        return __tile_inclusive_scan(Size, value);
    } else if constexpr (Distance >= Size) {
        return value;
    } else {
        const T before = tile.shfl_up(value, Distance);
        return inclusive_scan<2 * Distance>(tile, tile.thread_rank() < Distance ? value : T(combine(before, value)),
                                            combine);
    }
}

template <unsigned Size, class Parent, class T, class Operator = plus<T>>
__GP_DEVICE T exclusive_scan(const thread_block_tile<Size, Parent>& tile, T value, Operator combine = {}) {
    if constexpr (__is_arithmetic(T) && __is_same(Operator, plus<T>))
        return __tile_exclusive_scan(Size, value);
    const T before = tile.shfl_up(inclusive_scan(tile, value, combine), 1);
    return tile.thread_rank() == 0 ? T() : before;
}

template <class T, class... Operator>
__GP_DEVICE T inclusive_scan(const coalesced_group&, T, Operator...) { return __gridproof_unknown<T>(); }
template <class T, class... Operator>
__GP_DEVICE T exclusive_scan(const coalesced_group&, T, Operator...) { return __gridproof_unknown<T>(); }

} // namespace cooperative_groups
