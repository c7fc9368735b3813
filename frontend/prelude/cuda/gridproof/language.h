// CUDA's keywords and built-in variables.
#pragma once

#define __CUDACC__ 1
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 8
#define __CUDACC_VER_BUILD__ 0
#define CUDART_VERSION 12080

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((device))
#define __grid_constant__
#define __forceinline__ __inline__
#define __inline_hint__
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __maxnreg__(count)
#define __cluster_dims__(...)
#define CUDARTAPI
#define CUDART_CB

// Without debug positions, whatever a function does is reported at the line that calls it.
#define __GP_DEVICE __attribute__((device, nodebug)) inline
#define __GP_BOTH __attribute__((host, device, nodebug)) inline
#define __GP_BUILTIN template <int = 0> __attribute__((host, device))

#define NULL __null
typedef __SIZE_TYPE__ size_t;
typedef __PTRDIFF_TYPE__ ptrdiff_t;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;

namespace __gridproof {
template <bool, class T>
struct Enable {};
template <class T>
struct Enable<true, T> {
    typedef T Type;
};
template <bool Condition, class T>
using If = typename Enable<Condition, T>::Type;
/// Keeps a parameter out of template argument deduction.
template <class T>
using Same = typename Enable<sizeof(T) != 0, T>::Type;
} // namespace __gridproof

#ifndef __GP_TOOLKIT
struct uint3 {
    unsigned x, y, z;
};

struct dim3 {
    unsigned x, y, z;
    __GP_BOTH constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
    __GP_BOTH constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
    __GP_BOTH constexpr operator uint3() const { return {x, y, z}; }
};
#endif

#define __GP_COMPONENT(register, name)                                                                                 \
    __declspec(property(get = __fetch_builtin_##name)) unsigned name;                                                  \
    static __GP_DEVICE unsigned __fetch_builtin_##name() { return __nvvm_read_ptx_sreg_##register##_##name(); }
#define __GP_VARIABLE(name, register)                                                                                  \
    struct __cuda_builtin_##name##_t {                                                                                 \
        __GP_COMPONENT(register, x) __GP_COMPONENT(register, y) __GP_COMPONENT(register, z)                            \
        __GP_DEVICE operator uint3() const { return {x, y, z}; }                                                       \
        __GP_DEVICE operator dim3() const { return {x, y, z}; }                                                        \
    };                                                                                                                 \
    extern const __device__ __cuda_builtin_##name##_t name;
__GP_VARIABLE(threadIdx, tid)
__GP_VARIABLE(blockIdx, ctaid)
__GP_VARIABLE(blockDim, ntid)
__GP_VARIABLE(gridDim, nctaid)
#undef __GP_VARIABLE
#undef __GP_COMPONENT

constexpr int warpSize = 32;

/// A value that is not modelled.
template <class T>
__host__ __device__ T __gridproof_unknown();
