// A 16-bit float and its pair type, computed in `float`. Included once for each, with these defined:
//
//     __GP_HALF, __GP_PAIR    the types, and __GP_RAW and __GP_RAW_PAIR for their bits
//     __GP_NAME(a, b)         a name with the type's word in the middle: __GP_NAME(__float2, _rn) is __float2half_rn
//     __GP_PACK, __GP_UNPACK  from a float to the bits, and back

struct __align__(2) __GP_RAW {
    unsigned short x;
};

struct __align__(4) __GP_RAW_PAIR {
    unsigned short x, y;
};

struct __align__(2) __GP_HALF {
    unsigned short __x;

    __GP_HALF() = default;
    __GP_BOTH constexpr __GP_HALF(__GP_RAW raw) : __x(raw.x) {}
    template <class T, class = __gridproof::If<!__is_same(T, __GP_HALF), decltype(static_cast<float>(T()))>>
    __GP_BOTH __GP_HALF(T value) : __x(__GP_PACK(static_cast<float>(value))) {}
    template <int = 0>
    __GP_BOTH __GP_HALF(const volatile __GP_HALF& other) : __x(other.__x) {}
    template <class T>
    __GP_BOTH __gridproof::If<__is_same(T, __GP_HALF), void> operator=(T other) volatile { __x = other.__x; }
    __GP_BOTH operator float() const volatile { return __GP_UNPACK(__x); }
    __GP_BOTH operator __GP_RAW() const { return {__x}; }
    __GP_BOTH __GP_HALF& operator++() { return *this = *this + 1.0f; }
    __GP_BOTH __GP_HALF& operator--() { return *this = *this - 1.0f; }
    __GP_BOTH __GP_HALF operator++(int) { const __GP_HALF old = *this; ++*this; return old; }
    __GP_BOTH __GP_HALF operator--(int) { const __GP_HALF old = *this; --*this; return old; }
};

struct __align__(4) __GP_PAIR {
    __GP_HALF x, y;

    __GP_PAIR() = default;
    __GP_BOTH constexpr __GP_PAIR(__GP_HALF x, __GP_HALF y) : x(x), y(y) {}
    __GP_BOTH explicit __GP_PAIR(__GP_RAW_PAIR raw) : x(__GP_RAW{raw.x}), y(__GP_RAW{raw.y}) {}
    __GP_BOTH operator __GP_RAW_PAIR() const { return {x.__x, y.__x}; }
};

// With an operand of another type, the built-in operator on floats applies. So it does for every comparison.
#define __GP_ARITHMETIC(op, name)                                                                                      \
    template <class T>                                                                                                 \
    __GP_BOTH __gridproof::If<__is_same(T, __GP_HALF), T> operator op(T a, T b) {                                      \
        return float(a) op float(b);                                                                                   \
    }                                                                                                                  \
    __GP_BOTH __GP_HALF& operator op##=(__GP_HALF& a, float b) { return a = a op b; }                                  \
    __GP_BOTH __GP_PAIR operator op(__GP_PAIR a, __GP_PAIR b) { return {a.x op b.x, a.y op b.y}; }                     \
    __GP_BOTH __GP_PAIR& operator op##=(__GP_PAIR& a, __GP_PAIR b) { return a = a op b; }                              \
    __GP_BINARY(name, name##2, a op b)                                                                                 \
    __GP_BINARY(name##_rn, name##2_rn, a op b) __GP_BINARY(name##_sat, name##2_sat, __saturatef(a op b))
#define __GP_UNARY(name, pairName, result)                                                                             \
    __GP_BOTH __GP_HALF name(__GP_HALF a) { return result; }                                                           \
    __GP_BOTH __GP_PAIR pairName(__GP_PAIR a) { return {name(a.x), name(a.y)}; }
#define __GP_BINARY(name, pairName, result)                                                                            \
    __GP_BOTH __GP_HALF name(__GP_HALF a, __GP_HALF b) { return result; }                                              \
    __GP_BOTH __GP_PAIR pairName(__GP_PAIR a, __GP_PAIR b) { return {name(a.x, b.x), name(a.y, b.y)}; }
#define __GP_COMPARISON(op, name)                                                                                      \
    __GP_BOTH bool __h##name(__GP_HALF a, __GP_HALF b) { return a op b; }                                              \
    __GP_BOTH __GP_PAIR __h##name##2(__GP_PAIR a, __GP_PAIR b) { return {a.x op b.x, a.y op b.y}; }                    \
    __GP_BOTH bool __hb##name##2(__GP_PAIR a, __GP_PAIR b) { return a.x op b.x && a.y op b.y; }
#define __GP_FUNCTION(name) __GP_UNARY(h##name, h2##name, name##f(a))
#define __GP_INTEGER(word, T, mode)                                                                                    \
    __GP_BOTH T __GP_NAME(__, 2##word##mode)(__GP_HALF a) { return __float2##word##mode(a); }                          \
    __GP_BOTH __GP_HALF __GP_NAME(__##word##2, mode)(T a) { return a; }

__GP_ARITHMETIC(+, __hadd) __GP_ARITHMETIC(-, __hsub) __GP_ARITHMETIC(*, __hmul) __GP_ARITHMETIC(/, __hdiv)
__GP_BINARY(__hmax, __hmax2, fmaxf(a, b)) __GP_BINARY(__hmin, __hmin2, fminf(a, b))
__GP_UNARY(__hneg, __hneg2, -float(a)) __GP_UNARY(__habs, __habs2, fabsf(a)) __GP_UNARY(hrcp, h2rcp, 1.0f / a)
__GP_COMPARISON(==, eq) __GP_COMPARISON(<, lt) __GP_COMPARISON(<=, le) __GP_COMPARISON(>, gt) __GP_COMPARISON(>=, ge)
__GP_COMPARISON(!=, neu)
__GP_FUNCTION(sqrt) __GP_FUNCTION(rsqrt) __GP_FUNCTION(exp) __GP_FUNCTION(exp2) __GP_FUNCTION(exp10) __GP_FUNCTION(log)
__GP_FUNCTION(log2) __GP_FUNCTION(log10) __GP_FUNCTION(sin) __GP_FUNCTION(cos) __GP_FUNCTION(tanh) __GP_FUNCTION(floor)
__GP_FUNCTION(ceil) __GP_FUNCTION(trunc) __GP_FUNCTION(rint)
__GP_INTEGER(int, int, _rn) __GP_INTEGER(int, int, _rz) __GP_INTEGER(int, int, _rd) __GP_INTEGER(int, int, _ru)
__GP_INTEGER(uint, unsigned, _rn) __GP_INTEGER(uint, unsigned, _rz) __GP_INTEGER(ll, long long, _rn)

__GP_BOTH __GP_HALF operator-(__GP_HALF a) { return __hneg(a); }
__GP_BOTH __GP_PAIR operator-(__GP_PAIR a) { return __hneg2(a); }
__GP_BOTH __GP_PAIR __h2div(__GP_PAIR a, __GP_PAIR b) { return a / b; }
__GP_BOTH bool __hne(__GP_HALF a, __GP_HALF b) { return a < b || a > b; }
__GP_BOTH bool __hisnan(__GP_HALF a) { return a != a; }
__GP_BOTH int __hisinf(__GP_HALF a) { return (a == INFINITY) - (a == -INFINITY); }
__GP_BOTH __GP_HALF __hfma(__GP_HALF a, __GP_HALF b, __GP_HALF c) { return fmaf(a, b, c); }
__GP_BOTH __GP_PAIR __hfma2(__GP_PAIR a, __GP_PAIR b, __GP_PAIR c) {
    return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)};
}

__GP_BOTH float __GP_NAME(__, 2float)(__GP_HALF a) { return a; }
__GP_BOTH __GP_HALF __GP_NAME(__float2, )(float a) { return a; }
__GP_BOTH __GP_HALF __GP_NAME(__float2, _rn)(float a) { return a; }
__GP_BOTH __GP_HALF __GP_NAME(__double2, )(double a) { return a; }
__GP_BOTH __GP_HALF __GP_NAME(__short2, _rn)(short a) { return a; }
__GP_BOTH __GP_HALF __GP_NAME(__ushort2, _rn)(unsigned short a) { return a; }
__GP_BOTH __GP_HALF __GP_NAME(__float2, _rz)(float) { return __gridproof_unknown<__GP_HALF>(); }
__GP_BOTH __GP_HALF __GP_NAME(__float2, _rd)(float) { return __gridproof_unknown<__GP_HALF>(); }
__GP_BOTH __GP_HALF __GP_NAME(__float2, _ru)(float) { return __gridproof_unknown<__GP_HALF>(); }
__GP_BOTH unsigned short __GP_NAME(__, _as_ushort)(__GP_HALF a) { return a.__x; }
__GP_BOTH short __GP_NAME(__, _as_short)(__GP_HALF a) { return a.__x; }
__GP_BOTH __GP_HALF __GP_NAME(__ushort_as_, )(unsigned short bits) { return __GP_RAW{bits}; }
__GP_BOTH __GP_HALF __GP_NAME(__short_as_, )(short bits) { return __GP_RAW{static_cast<unsigned short>(bits)}; }

__GP_BOTH __GP_PAIR __GP_NAME(make_, 2)(__GP_HALF x, __GP_HALF y) { return {x, y}; }
__GP_BOTH __GP_PAIR __GP_NAME(__halves2, 2)(__GP_HALF x, __GP_HALF y) { return {x, y}; }
__GP_BOTH __GP_PAIR __GP_NAME(__floats2, 2_rn)(float x, float y) { return {x, y}; }
__GP_BOTH __GP_PAIR __GP_NAME(__float2, 2_rn)(float a) { return {a, a}; }
__GP_BOTH __GP_PAIR __GP_NAME(__float22, 2_rn)(float2 a) { return {a.x, a.y}; }
__GP_BOTH float2 __GP_NAME(__, 22float2)(__GP_PAIR a) { return {a.x, a.y}; }
__GP_BOTH float __low2float(__GP_PAIR a) { return a.x; }
__GP_BOTH float __high2float(__GP_PAIR a) { return a.y; }
__GP_BOTH __GP_HALF __GP_NAME(__low2, )(__GP_PAIR a) { return a.x; }
__GP_BOTH __GP_HALF __GP_NAME(__high2, )(__GP_PAIR a) { return a.y; }
__GP_BOTH __GP_PAIR __GP_NAME(__low2, 2)(__GP_PAIR a) { return {a.x, a.x}; }
__GP_BOTH __GP_PAIR __GP_NAME(__high2, 2)(__GP_PAIR a) { return {a.y, a.y}; }
__GP_BOTH __GP_PAIR __GP_NAME(__lows2, 2)(__GP_PAIR a, __GP_PAIR b) { return {a.x, b.x}; }
__GP_BOTH __GP_PAIR __GP_NAME(__highs2, 2)(__GP_PAIR a, __GP_PAIR b) { return {a.y, b.y}; }
__GP_BOTH __GP_PAIR __lowhigh2highlow(__GP_PAIR a) { return {a.y, a.x}; }

// The sum that is left in memory is not modelled. The two halves of a pair are updated separately.
__GP_DEVICE __GP_HALF atomicAdd(__GP_HALF* cell, __GP_HALF) {
    return __GP_RAW{atomicAdd(&cell->__x, __gridproof_unknown<unsigned short>())};
}
__GP_DEVICE __GP_PAIR atomicAdd(__GP_PAIR* cell, __GP_PAIR a) {
    return {atomicAdd(&cell->x, a.x), atomicAdd(&cell->y, a.y)};
}

#undef __GP_INTEGER
#undef __GP_FUNCTION
#undef __GP_COMPARISON
#undef __GP_BINARY
#undef __GP_UNARY
#undef __GP_ARITHMETIC
#undef __GP_UNPACK
#undef __GP_PACK
#undef __GP_NAME
#undef __GP_RAW_PAIR
#undef __GP_RAW
#undef __GP_PAIR
#undef __GP_HALF
