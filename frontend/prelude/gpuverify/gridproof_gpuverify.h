// The annotations of kernels that were written for GPUVerify, in both languages.
#pragma once

#ifdef __OPENCL_C_VERSION__
#define __GP_TEXT __constant char*
#define __GP_FUNCTION __attribute__((overloadable, nodebug))
#else
#define __GP_TEXT const char*
#define __GP_FUNCTION __attribute__((host, device, nodebug))
#include <gridproof/legacy_cuda.h>
#endif

__GP_FUNCTION void __gridproof_annotation(bool isAssumed);
__GP_FUNCTION void __gridproof_requires(bool, __GP_TEXT);
__GP_FUNCTION void __gridproof_assume(bool, __GP_TEXT);
__GP_FUNCTION void __gridproof_assert(bool, __GP_TEXT);
__GP_FUNCTION long __gridproof_opaque(__GP_TEXT);

#define __requires(...) (__gridproof_annotation(true), __gridproof_requires((__VA_ARGS__), #__VA_ARGS__))
#define __assume(...) (__gridproof_annotation(true), __gridproof_assume((__VA_ARGS__), #__VA_ARGS__))
#define __assert(...) (__gridproof_annotation(false), __gridproof_assert((__VA_ARGS__), #__VA_ARGS__))
#define __global_requires(...) __requires(__VA_ARGS__)
#define __global_assert(...) __assert(__VA_ARGS__)

// Hints for GPUVerify's proof search, and contracts that inlining makes needless.
#define __invariant(...) ((void)0)
#define __global_invariant(...) ((void)0)
#define __candidate_invariant(...) ((void)0)
#define __candidate_global_invariant(...) ((void)0)
#define __function_wide_invariant(...) ((void)0)
#define __function_wide_candidate_invariant(...) ((void)0)
#define __candidate_assert(...) ((void)0)
#define __ensures(...) ((void)0)
#define __global_ensures(...) ((void)0)
#define __reads_from(...) ((void)0)
#define __writes_to(...) ((void)0)
#define __barrier_invariant(...) ((void)0)
#define __barrier_invariant_1(...) ((void)0)
#define __barrier_invariant_2(...) ((void)0)
#define __barrier_invariant_3(...) ((void)0)
#define __barrier_invariant_4(...) ((void)0)
#define __barrier_invariant_binary_1(...) ((void)0)
#define __barrier_invariant_binary_2(...) ((void)0)
#define __array_snapshot(...) ((void)0)
#define __array_snapshot_global(...) ((void)0)
#define __array_snapshot_local(...) ((void)0)
#define __non_temporal_loads_begin() ((void)0)
#define __non_temporal_loads_end() ((void)0)
#define __non_temporal(...) (__VA_ARGS__)

// An axiom stands outside any function. Leaving it out only leaves more launches to be checked.
#define __axiom(...)

#define __implies(premise, conclusion) (!(premise) | !!(conclusion))
#define __ite(condition, then, otherwise) ((condition) ? (then) : (otherwise))
#define __is_pow2(x) (((x) != 0) & (((x) & ((x) - 1)) == 0))
#define __mod_pow2(x, divisor) ((x) & ((divisor) - 1))
#define __enabled() 1
#define __dominator_enabled() 1

// Of the other work-item of a pair.
__GP_FUNCTION int __other_int(int);
__GP_FUNCTION bool __other_bool(bool);
__GP_FUNCTION float __other_float(float);
#define __uniform_int(x) ((int)(x) == __other_int(x))
#define __uniform_bool(x) ((bool)(x) == __other_bool(x))
#define __distinct_int(x) (!__uniform_int(x))
#define __distinct_bool(x) (!__uniform_bool(x))
#define __exclusive(x) (!((bool)(x) & __other_bool(x)))
#ifdef __OPENCL_C_VERSION__
#define __same_group (__uniform_int(get_group_id(0)) & __uniform_int(get_group_id(1)) & __uniform_int(get_group_id(2)))
#else
#define __same_group (__uniform_int(blockIdx.x) & __uniform_int(blockIdx.y) & __uniform_int(blockIdx.z))
#endif

// What speaks of GPUVerify's own logs is left open: no proof or witness can use it.
#define __GP_OPAQUE(name) __gridproof_opaque("`" #name "`")
#define __read(...) ((bool)__GP_OPAQUE(__read))
#define __write(...) ((bool)__GP_OPAQUE(__write))
#define __no_read(...) ((bool)__GP_OPAQUE(__no_read))
#define __no_write(...) ((bool)__GP_OPAQUE(__no_write))
#define __read_implies(...) ((bool)__GP_OPAQUE(__read_implies))
#define __write_implies(...) ((bool)__GP_OPAQUE(__write_implies))
#define __read_offset_bytes(...) ((size_t)__GP_OPAQUE(__read_offset_bytes))
#define __write_offset_bytes(...) ((size_t)__GP_OPAQUE(__write_offset_bytes))
#define __ptr_offset_bytes(...) ((size_t)__GP_OPAQUE(__ptr_offset_bytes))
#define __atomic_has_taken_value(...) ((bool)__GP_OPAQUE(__atomic_has_taken_value))

// The typed forms give the sum, and assume that it does not wrap. The plain form says whether it does not.
#define __add_noovfl(a, b) ((unsigned long)(unsigned)(a) + (unsigned)(b) <= 0xffffffffU)
#define __GP_SUM(name, T)                                                                                              \
    __GP_FUNCTION static inline T __add_noovfl_##name(T a, T b) {                                                      \
        T sum;                                                                                                         \
        __gridproof_assume(!__builtin_add_overflow(a, b, &sum), "the sum in __add_noovfl_" #name " does not wrap");    \
        return sum;                                                                                                    \
    }
__GP_SUM(unsigned_char, unsigned char)
__GP_SUM(unsigned_short, unsigned short) __GP_SUM(unsigned_int, unsigned) __GP_SUM(unsigned_long, unsigned long)
    __GP_SUM(char, char) __GP_SUM(short, short) __GP_SUM(int, int) __GP_SUM(long, long)
#undef __GP_SUM
