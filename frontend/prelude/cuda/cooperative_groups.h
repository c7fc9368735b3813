// Cooperative groups: the grid, the block, and tiles within a warp. A `__tile_` builtin is the warp operation of that
// name among an aligned run of `size` lanes.
#pragma once

__device__ unsigned __gridproof_thread_rank();
__device__ void __gridproof_grid_sync(), __tile_sync(unsigned size);
__device__ int __tile_any(unsigned size, int), __tile_all(unsigned size, int);
__device__ unsigned __tile_ballot(unsigned size, int);
template <class T>
__device__ unsigned __tile_match_any(unsigned size, T);
#define __GP_SHUFFLE(name) template <class T> __device__ T __tile_##name(unsigned size, T, unsigned, unsigned width);
__GP_SHUFFLE(shfl) __GP_SHUFFLE(shfl_up) __GP_SHUFFLE(shfl_down) __GP_SHUFFLE(shfl_xor)
#undef __GP_SHUFFLE

namespace cooperative_groups {

/// The block if there is no mask, and otherwise those lanes of the warp.
class thread_group {
public:
    __GP_DEVICE thread_group(unsigned mask, unsigned rank, unsigned count)
        : __mask(mask), __rank(rank), __count(count) {}
    __GP_DEVICE unsigned thread_rank() const { return __rank; }
    __GP_DEVICE unsigned num_threads() const { return __count; }
    __GP_DEVICE unsigned size() const { return __count; }
    __GP_DEVICE void sync() const { __mask == 0 ? __syncthreads() : __syncwarp(__mask); }

protected:
    unsigned __mask, __rank, __count;
};

class thread_block {
public:
    static __GP_DEVICE void sync() { __syncthreads(); }
    static __GP_DEVICE unsigned thread_rank() { return __gridproof_thread_rank(); }
    static __GP_DEVICE unsigned num_threads() { return blockDim.x * blockDim.y * blockDim.z; }
    static __GP_DEVICE unsigned size() { return num_threads(); }
    static __GP_DEVICE dim3 group_index() { return {blockIdx.x, blockIdx.y, blockIdx.z}; }
    static __GP_DEVICE dim3 thread_index() { return {threadIdx.x, threadIdx.y, threadIdx.z}; }
    static __GP_DEVICE dim3 dim_threads() { return {blockDim.x, blockDim.y, blockDim.z}; }
    static __GP_DEVICE dim3 group_dim() { return dim_threads(); }
    __GP_DEVICE operator thread_group() const { return {0, thread_rank(), size()}; }
};

class grid_group {
public:
    typedef unsigned long long Count;
    static __GP_DEVICE bool is_valid() { return true; }
    static __GP_DEVICE void sync() { __gridproof_grid_sync(); }
    static __GP_DEVICE Count block_rank() {
        return (Count(blockIdx.z) * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    }
    static __GP_DEVICE Count num_blocks() { return Count(gridDim.x) * gridDim.y * gridDim.z; }
    static __GP_DEVICE Count thread_rank() { return block_rank() * thread_block::size() + thread_block::thread_rank(); }
    static __GP_DEVICE Count num_threads() { return num_blocks() * thread_block::size(); }
    static __GP_DEVICE Count size() { return num_threads(); }
    static __GP_DEVICE dim3 block_index() { return thread_block::group_index(); }
    static __GP_DEVICE dim3 dim_blocks() { return {gridDim.x, gridDim.y, gridDim.z}; }
    static __GP_DEVICE dim3 group_dim() { return dim_blocks(); }
};

__GP_DEVICE thread_block this_thread_block() { return {}; }
__GP_DEVICE grid_group this_grid() { return {}; }

template <class Parent>
__GP_DEVICE thread_group tiled_partition(const Parent& parent, unsigned size) {
    const unsigned rank = parent.thread_rank() % size;
    return {(~0U >> (warpSize - size)) << (thread_block::thread_rank() % warpSize - rank), rank, size};
}

template <unsigned Size, class Parent = void>
class thread_block_tile {
public:
    __GP_DEVICE thread_block_tile(unsigned rank, unsigned count) : __rank(rank), __count(count) {}
    template <class Other>
    __GP_DEVICE thread_block_tile(const thread_block_tile<Size, Other>& other)
        : __rank(other.meta_group_rank()), __count(other.meta_group_size()) {}
    __GP_DEVICE operator thread_group() const { return tiled_partition(*this, Size); }

    __GP_DEVICE unsigned meta_group_rank() const { return __rank; }
    __GP_DEVICE unsigned meta_group_size() const { return __count; }
    static __GP_DEVICE constexpr unsigned num_threads() { return Size; }
    static __GP_DEVICE constexpr unsigned size() { return Size; }
    static __GP_DEVICE unsigned thread_rank() { return thread_block::thread_rank() % Size; }
    static __GP_DEVICE void sync() { __tile_sync(Size); }
    static __GP_DEVICE int any(int predicate) { return __tile_any(Size, predicate); }
    static __GP_DEVICE int all(int predicate) { return __tile_all(Size, predicate); }
    static __GP_DEVICE unsigned ballot(int predicate) { return __tile_ballot(Size, predicate) >> __first(); }
    template <class T>
    static __GP_DEVICE unsigned match_any(T value) { return __tile_match_any(Size, value) >> __first(); }
#define __GP_SHUFFLE(name)                                                                                             \
    template <class T>                                                                                                 \
    static __GP_DEVICE T name(T value, unsigned lane) { return __tile_##name(Size, value, lane, Size); }
    __GP_SHUFFLE(shfl) __GP_SHUFFLE(shfl_up) __GP_SHUFFLE(shfl_down) __GP_SHUFFLE(shfl_xor)
#undef __GP_SHUFFLE

private:
    static __GP_DEVICE unsigned __first() {
        return Size == warpSize ? 0 : thread_block::thread_rank() % warpSize - thread_rank();
    }

    unsigned __rank, __count;
};

template <unsigned Size, class Parent>
__GP_DEVICE thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
    return {parent.thread_rank() / Size, (parent.size() + Size - 1) / Size};
}

__GP_DEVICE thread_block_tile<1> this_thread() { return {thread_block::thread_rank(), thread_block::size()}; }

/// The lanes that happen to run together. They have met already, and what they exchange is not modelled.
class coalesced_group : public thread_group {
public:
    __GP_DEVICE explicit coalesced_group(unsigned mask)
        : thread_group(mask, __popc(mask & __nvvm_read_ptx_sreg_lanemask_lt()), __popc(mask)) {}
    __GP_DEVICE unsigned meta_group_rank() const { return 0; }
    __GP_DEVICE unsigned meta_group_size() const { return 1; }
    __GP_DEVICE int any(int) const { return __gridproof_unknown<bool>(); }
    __GP_DEVICE int all(int) const { return __gridproof_unknown<bool>(); }
    __GP_DEVICE unsigned ballot(int) const { return __gridproof_unknown<unsigned>(); }
#define __GP_SHUFFLE(name) template <class T> __GP_DEVICE T name(T, unsigned) const { return __gridproof_unknown<T>(); }
    __GP_SHUFFLE(shfl) __GP_SHUFFLE(shfl_up) __GP_SHUFFLE(shfl_down)
#undef __GP_SHUFFLE
};

__GP_DEVICE coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }

template <class Group>
__GP_DEVICE void sync(const Group& group) { group.sync(); }
template <class Group>
__GP_DEVICE void synchronize(const Group& group) { group.sync(); }
template <class Group>
__GP_DEVICE auto thread_rank(const Group& group) { return group.thread_rank(); }
template <class Group>
__GP_DEVICE auto group_size(const Group& group) { return group.size(); }

#define __GP_OPERATOR(name, result)                                                                                    \
    template <class T>                                                                                                 \
    struct name {                                                                                                      \
        __GP_DEVICE T operator()(T a, T b) const { return result; }                                                    \
    };
__GP_OPERATOR(plus, a + b) __GP_OPERATOR(less, b < a ? b : a) __GP_OPERATOR(greater, a < b ? b : a)
__GP_OPERATOR(bit_and, a & b) __GP_OPERATOR(bit_or, a | b) __GP_OPERATOR(bit_xor, a ^ b)
#undef __GP_OPERATOR

} // namespace cooperative_groups
