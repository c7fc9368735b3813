// Barriers, warp operations, atomics, and the intrinsics on integers and addresses. Clang declares __syncthreads.
#pragma once

__device__ int __syncthreads_count(int), __syncthreads_and(int), __syncthreads_or(int);
__device__ void __syncwarp(unsigned mask = ~0U);
__device__ void __threadfence_block(), __threadfence(), __threadfence_system();
__device__ void __trap(), __brkpt(), __nanosleep(unsigned), __prof_trigger(int);
__device__ long long clock64();
__GP_BUILTIN long clock();

__device__ unsigned __activemask(), __ballot_sync(unsigned mask, int);
__device__ int __all_sync(unsigned mask, int), __any_sync(unsigned mask, int), __uni_sync(unsigned mask, int);
template <class T>
__device__ T __shfl_sync(unsigned mask, T, int lane, int width = warpSize);
template <class T>
__device__ T __shfl_up_sync(unsigned mask, T, unsigned delta, int width = warpSize);
template <class T>
__device__ T __shfl_down_sync(unsigned mask, T, unsigned delta, int width = warpSize);
template <class T>
__device__ T __shfl_xor_sync(unsigned mask, T, int laneMask, int width = warpSize);
template <class T>
__device__ unsigned __match_any_sync(unsigned mask, T);
template <class T>
__device__ unsigned __match_all_sync(unsigned mask, T, int* agree);
__device__ int __reduce_add_sync(unsigned mask, int), __reduce_min_sync(unsigned mask, int),
    __reduce_max_sync(unsigned mask, int);
__device__ unsigned __reduce_add_sync(unsigned mask, unsigned), __reduce_min_sync(unsigned mask, unsigned),
    __reduce_max_sync(unsigned mask, unsigned), __reduce_and_sync(unsigned mask, unsigned),
    __reduce_or_sync(unsigned mask, unsigned), __reduce_xor_sync(unsigned mask, unsigned);

// The forms without a mask, which only processors before Volta have.
__device__ int __all(int), __any(int);
__device__ unsigned __ballot(int);
#define __GP_SHUFFLE(name) template <class T> __device__ T name(T, int, int width = warpSize);
__GP_SHUFFLE(__shfl) __GP_SHUFFLE(__shfl_up) __GP_SHUFFLE(__shfl_down) __GP_SHUFFLE(__shfl_xor)
#undef __GP_SHUFFLE

#define __GP_ATOMIC(name, ...)                                                                                         \
    template <class T> __device__ T name(T*, __VA_ARGS__);                                                             \
    template <class T> __device__ T name##_block(T*, __VA_ARGS__);                                                     \
    template <class T> __device__ T name##_system(T*, __VA_ARGS__);
#define __GP_UPDATE(name) __GP_ATOMIC(name, __gridproof::Same<T>)
__GP_UPDATE(atomicAdd) __GP_UPDATE(atomicSub) __GP_UPDATE(atomicExch) __GP_UPDATE(atomicMin) __GP_UPDATE(atomicMax)
__GP_UPDATE(atomicInc) __GP_UPDATE(atomicDec) __GP_UPDATE(atomicAnd) __GP_UPDATE(atomicOr) __GP_UPDATE(atomicXor)
__GP_ATOMIC(atomicCAS, __gridproof::Same<T>, __gridproof::Same<T>)
#undef __GP_UPDATE
#undef __GP_ATOMIC

#define __GP_LOAD(name) template <class T> __device__ T name(const T*);
#define __GP_STORE(name) template <class T> __device__ void name(T*, __gridproof::Same<T>);
__GP_LOAD(__ldg) __GP_LOAD(__ldca) __GP_LOAD(__ldcg) __GP_LOAD(__ldcs) __GP_LOAD(__ldlu) __GP_LOAD(__ldcv)
__GP_STORE(__stwb) __GP_STORE(__stcg) __GP_STORE(__stcs) __GP_STORE(__stwt)
#undef __GP_STORE
#undef __GP_LOAD

__device__ unsigned __isGlobal(const void*), __isShared(const void*), __isConstant(const void*), __isLocal(const void*);
__device__ size_t __cvta_generic_to_global(const void*), __cvta_generic_to_shared(const void*),
    __cvta_generic_to_constant(const void*), __cvta_generic_to_local(const void*);
__device__ void *__cvta_global_to_generic(size_t), *__cvta_shared_to_generic(size_t),
    *__cvta_constant_to_generic(size_t), *__cvta_local_to_generic(size_t);

__device__ int __mul24(int, int), __mulhi(int, int), __hadd(int, int), __rhadd(int, int), __clz(int),
    __clzll(long long), __ffs(int), __ffsll(long long), __popc(unsigned), __popcll(unsigned long long),
    __dp4a(int, int, int), __dp2a_lo(int, int, int), __dp2a_hi(int, int, int);
__device__ long long __mul64hi(long long, long long);
__device__ unsigned long long __umul64hi(unsigned long long, unsigned long long), __brevll(unsigned long long);
__device__ unsigned __brev(unsigned), __sad(int, int, unsigned), __fns(unsigned, unsigned, int);

#define __GP_1(name) name(unsigned)
#define __GP_2(name) name(unsigned, unsigned)
#define __GP_3(name) name(unsigned, unsigned, unsigned)
#define __GP_PACKED(name) __GP_2(name##2), __GP_2(name##4)
#define __GP_SIGNS(name) __GP_PACKED(name##s), __GP_PACKED(name##u)
__device__ unsigned __GP_2(__umul24), __GP_2(__umulhi), __GP_2(__uhadd), __GP_2(__urhadd), __GP_3(__usad),
    __GP_3(__byte_perm), __GP_3(__funnelshift_l), __GP_3(__funnelshift_lc), __GP_3(__funnelshift_r),
    __GP_3(__funnelshift_rc), __GP_3(__dp4a), __GP_1(__vabs2), __GP_1(__vabs4), __GP_1(__vneg2), __GP_1(__vneg4),
    __GP_PACKED(__vadd), __GP_PACKED(__vaddss), __GP_PACKED(__vaddus), __GP_PACKED(__vsub), __GP_PACKED(__vsubss),
    __GP_PACKED(__vsubus), __GP_PACKED(__vcmpeq), __GP_PACKED(__vcmpne), __GP_PACKED(__vseteq), __GP_PACKED(__vsetne),
    __GP_SIGNS(__vabsdiff), __GP_SIGNS(__vavg), __GP_SIGNS(__vcmpge), __GP_SIGNS(__vcmpgt), __GP_SIGNS(__vcmple),
    __GP_SIGNS(__vcmplt), __GP_SIGNS(__vmax), __GP_SIGNS(__vmin), __GP_SIGNS(__vsad);
#undef __GP_SIGNS
#undef __GP_PACKED
#undef __GP_3
#undef __GP_2
#undef __GP_1
