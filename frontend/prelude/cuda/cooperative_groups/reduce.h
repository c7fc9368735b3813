// Reductions over a tile: one collective for the standard operators on numbers, and else a butterfly of shuffles.
#pragma once

#include <cooperative_groups.h>

namespace cooperative_groups {

template <unsigned Distance, class Tile, class T, class Operator>
__GP_DEVICE T __butterfly(const Tile& tile, T value, Operator combine) {
    if constexpr (Distance == 0)
        return value;
    else
        return __butterfly<Distance / 2>(tile, T(combine(value, tile.shfl_xor(value, Distance))), combine);
}

template <unsigned Size, class Parent, class T, class Operator>
__GP_DEVICE auto reduce(const thread_block_tile<Size, Parent>& tile, T value, Operator combine) {
    return __butterfly<Size / 2, thread_block_tile<Size, Parent>, __remove_cvref(decltype(combine(value, value)))>(
        tile, value, combine);
}

template <class T, class Operator>
__GP_DEVICE T reduce(const coalesced_group&, T, Operator) { return __gridproof_unknown<T>(); }

} // namespace cooperative_groups

#define __GP_REDUCTION(Operator, builtin)                                                                              \
    template <class T>                                                                                                 \
    __device__ T builtin(unsigned size, T);                                                                            \
    namespace cooperative_groups {                                                                                     \
    template <unsigned Size, class Parent, class T, class Number>                                                      \
    __GP_DEVICE __gridproof::If<__is_arithmetic(Number), Number> reduce(const thread_block_tile<Size, Parent>&,        \
                                                                        T value, Operator<Number>) {                   \
        return builtin<Number>(Size, value);                                                                           \
    }                                                                                                                  \
    }
__GP_REDUCTION(plus, __tile_reduce_add)
__GP_REDUCTION(less, __tile_reduce_min)
__GP_REDUCTION(greater, __tile_reduce_max)
__GP_REDUCTION(bit_and, __tile_reduce_and)
__GP_REDUCTION(bit_or, __tile_reduce_or)
__GP_REDUCTION(bit_xor, __tile_reduce_xor)
#undef __GP_REDUCTION
