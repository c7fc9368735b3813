// Mathematics, and the parts of the C library that device code has.
#pragma once

#define INFINITY (__builtin_inff())
#define NAN (__builtin_nanf(""))
#define HUGE_VAL (__builtin_huge_val())
#define HUGE_VALF (__builtin_huge_valf())

// `f` declares `ff`, `f` on doubles, and `f` on exactly floats, so that integers still go to the double.
#define __GP_MATH(Result, name, ...)                                                                                   \
    __GP_BUILTIN Result(float) name##f __GP_PARAMETERS(float, __VA_ARGS__);                                            \
    __GP_BUILTIN Result(double) name __GP_PARAMETERS(double, __VA_ARGS__);                                             \
    template <class T>                                                                                                 \
    __host__ __device__ __gridproof::If<__is_same(T, float), Result(T)> name __GP_PARAMETERS(T, __VA_ARGS__);
#define __GP_PARAMETERS(T, list) (list(T))
#define __GP_ONE(T) T
#define __GP_TWO(T) T, T
#define __GP_THREE(T) T, T, T
#define __GP_FOUR(T) T, T, T, T
#define __GP_AND_INT(T) T, int
#define __GP_AND_INT_POINTER(T) T, int*
#define __GP_TWO_AND_INT_POINTER(T) T, T, int*
#define __GP_AND_POINTER(T) T, T*
#define __GP_AND_POINTERS(T) T, T*, T*
#define __GP_VOID(T) void
#define __GP_INT(T) int
#define __GP_LONG(T) long
#define __GP_LONG_LONG(T) long long
#define __GP_1(name) __GP_MATH(__GP_ONE, name, __GP_ONE)
#define __GP_2(name) __GP_MATH(__GP_ONE, name, __GP_TWO)

__GP_1(acos) __GP_1(acosh) __GP_1(asin) __GP_1(asinh) __GP_1(atan) __GP_1(atanh) __GP_1(cbrt) __GP_1(ceil) __GP_1(cos)
__GP_1(cosh) __GP_1(cospi) __GP_1(erf) __GP_1(erfc) __GP_1(erfcinv) __GP_1(erfcx) __GP_1(erfinv) __GP_1(exp)
__GP_1(exp10) __GP_1(exp2) __GP_1(expm1) __GP_1(fabs) __GP_1(floor) __GP_1(lgamma) __GP_1(log) __GP_1(log10)
__GP_1(log1p) __GP_1(log2) __GP_1(logb) __GP_1(nearbyint) __GP_1(normcdf) __GP_1(normcdfinv) __GP_1(rcbrt) __GP_1(rint)
__GP_1(round) __GP_1(rsqrt) __GP_1(sin) __GP_1(sinh) __GP_1(sinpi) __GP_1(sqrt) __GP_1(tan) __GP_1(tanh) __GP_1(tgamma)
__GP_1(trunc)
__GP_2(atan2) __GP_2(copysign) __GP_2(fdim) __GP_2(fmax) __GP_2(fmin) __GP_2(fmod) __GP_2(hypot) __GP_2(nextafter)
__GP_2(pow) __GP_2(remainder) __GP_2(rhypot)
__GP_MATH(__GP_ONE, fma, __GP_THREE)
__GP_MATH(__GP_ONE, ldexp, __GP_AND_INT)
__GP_MATH(__GP_ONE, scalbn, __GP_AND_INT)
__GP_MATH(__GP_ONE, frexp, __GP_AND_INT_POINTER)
__GP_MATH(__GP_ONE, remquo, __GP_TWO_AND_INT_POINTER)
__GP_MATH(__GP_ONE, modf, __GP_AND_POINTER)
__GP_MATH(__GP_VOID, sincos, __GP_AND_POINTERS)
__GP_MATH(__GP_VOID, sincospi, __GP_AND_POINTERS)
__GP_MATH(__GP_INT, ilogb, __GP_ONE)
__GP_MATH(__GP_LONG, lrint, __GP_ONE)
__GP_MATH(__GP_LONG, lround, __GP_ONE)
__GP_MATH(__GP_LONG_LONG, llrint, __GP_ONE)
__GP_MATH(__GP_LONG_LONG, llround, __GP_ONE)

__device__ float norm3df(__GP_THREE(float)), rnorm3df(__GP_THREE(float)), norm4df(__GP_FOUR(float)),
    rnorm4df(__GP_FOUR(float)), fdividef(float, float), j0f(float), j1f(float), jnf(int, float), y0f(float), y1f(float),
    ynf(int, float), cyl_bessel_i0f(float), cyl_bessel_i1f(float);
__device__ double norm3d(__GP_THREE(double)), rnorm3d(__GP_THREE(double)), norm4d(__GP_FOUR(double)),
    rnorm4d(__GP_FOUR(double)), cyl_bessel_i0(double), cyl_bessel_i1(double);

#define __GP_TEST(name) template <class T> __host__ __device__ __gridproof::If<__is_floating_point(T), bool> name(T);
__GP_TEST(isnan) __GP_TEST(isinf) __GP_TEST(isfinite) __GP_TEST(isnormal) __GP_TEST(signbit)

#define __GP_ROUNDED(name, ...)                                                                                        \
    name##_rn(__VA_ARGS__), name##_rz(__VA_ARGS__), name##_ru(__VA_ARGS__), name##_rd(__VA_ARGS__)
__device__ float __sinf(float),
    __cosf(float), __tanf(float), __tanhf(float), __expf(float), __exp10f(float), __logf(float), __log2f(float),
    __log10f(float), __saturatef(float), __powf(float, float), __fdividef(float, float), __frsqrt_rn(float),
    __int_as_float(int), __uint_as_float(unsigned), __GP_ROUNDED(__fadd, float, float),
    __GP_ROUNDED(__fsub, float, float), __GP_ROUNDED(__fmul, float, float), __GP_ROUNDED(__fdiv, float, float),
    __GP_ROUNDED(__fmaf, float, float, float), __GP_ROUNDED(__frcp, float), __GP_ROUNDED(__fsqrt, float),
    __GP_ROUNDED(__int2float, int), __GP_ROUNDED(__uint2float, unsigned), __GP_ROUNDED(__ll2float, long long),
    __GP_ROUNDED(__ull2float, unsigned long long), __GP_ROUNDED(__double2float, double);
__device__ double __longlong_as_double(long long), __hiloint2double(int, int), __int2double_rn(int),
    __uint2double_rn(unsigned), __GP_ROUNDED(__dadd, double, double), __GP_ROUNDED(__dsub, double, double),
    __GP_ROUNDED(__dmul, double, double), __GP_ROUNDED(__ddiv, double, double),
    __GP_ROUNDED(__fma, double, double, double), __GP_ROUNDED(__drcp, double), __GP_ROUNDED(__dsqrt, double),
    __GP_ROUNDED(__ll2double, long long), __GP_ROUNDED(__ull2double, unsigned long long);
__device__ int __float_as_int(float), __double2hiint(double), __double2loint(double), __isnanf(float), __isinff(float),
    __GP_ROUNDED(__float2int, float), __GP_ROUNDED(__double2int, double);
__device__ unsigned __float_as_uint(float), __GP_ROUNDED(__float2uint, float), __GP_ROUNDED(__double2uint, double);
__device__ long long __double_as_longlong(double), __GP_ROUNDED(__float2ll, float), __GP_ROUNDED(__double2ll, double);
__device__ unsigned long long __GP_ROUNDED(__float2ull, float), __GP_ROUNDED(__double2ull, double);
__device__ void __sincosf(float, float*, float*);

// The operands are converted as for `a + b`. Anything else that converts to a float, as a half does, is one.
#define __GP_EXTREMUM(name)                                                                                            \
    template <class T> __host__ __device__ T __gridproof_##name(T, T);                                                 \
    template <class A, class B, class = __gridproof::If<!__is_class(A) && !__is_class(B), void>>                       \
    __GP_BOTH auto name(A a, B b) -> decltype(a * b) {                                                                 \
        return __gridproof_##name<decltype(a * b)>(a, b);                                                              \
    }                                                                                                                  \
    __GP_BUILTIN float name(float, float);                                                                             \
    __GP_BUILTIN unsigned u##name(unsigned, unsigned);                                                                 \
    __GP_BUILTIN long long ll##name(long long, long long);                                                             \
    __GP_BUILTIN unsigned long long ull##name(unsigned long long, unsigned long long);
__GP_EXTREMUM(min)
__GP_EXTREMUM(max)

template <int = 0>
__GP_BOTH float nanf(const char*) { return NAN; }
template <int = 0>
__GP_BOTH double nan(const char*) { return NAN; }

__GP_BUILTIN int abs(int);
__GP_BUILTIN long abs(long);
__GP_BUILTIN long long abs(long long);
__GP_BUILTIN float abs(float);
__GP_BUILTIN double abs(double);
__GP_BUILTIN long labs(long);
__GP_BUILTIN long long llabs(long long);

__GP_BUILTIN void* memcpy(void*, const void*, size_t);
__GP_BUILTIN void* memset(void*, int, size_t);
__GP_BUILTIN void* malloc(size_t);
__GP_BUILTIN void free(void*);
__GP_BUILTIN void __assert_fail(const char*, const char*, unsigned, const char*);
extern "C" __device__ int printf(const char*, ...);

#undef __GP_EXTREMUM
#undef __GP_ROUNDED
#undef __GP_TEST
#undef __GP_2
#undef __GP_1
