// Lane-by-lane arithmetic on CUDA's vector types. Being templates, these give way to a source's own definitions.
#pragma once

namespace __gridproof {

template <class V>
constexpr bool isVector = false;
#define __GP_VECTORS(name)                                                                                             \
    template <>                                                                                                        \
    constexpr bool isVector<name##2> = true;                                                                           \
    template <>                                                                                                        \
    constexpr bool isVector<name##3> = true;                                                                           \
    template <>                                                                                                        \
    constexpr bool isVector<name##4> = true;
__GP_VECTORS(float) __GP_VECTORS(double) __GP_VECTORS(int) __GP_VECTORS(uint) __GP_VECTORS(uchar) __GP_VECTORS(ushort)
#undef __GP_VECTORS

template <class V>
using Vector = If<isVector<V>, V>;
template <class V>
using Element = decltype(V::x);

/// A scalar stands for every lane, and a lane that a vector lacks is 0.
template <int Index, class V>
__GP_BOTH auto lane(V v) {
    if constexpr (!__is_class(V))
        return v;
    else if constexpr (Index >= lanes<V>)
        return Element<V>();
    else
        return (&v.x)[Index];
}

template <class V, class Function, class... Operand>
__GP_BOTH V eachLane(Function function, Operand... operands) {
    V result;
    result.x = function(lane<0>(operands)...);
    result.y = function(lane<1>(operands)...);
    if constexpr (lanes<V> > 2)
        result.z = function(lane<2>(operands)...);
    if constexpr (lanes<V> > 3)
        result.w = function(lane<3>(operands)...);
    return result;
}

} // namespace __gridproof

#define __GP_EACH(V, result, ...)                                                                                      \
    __gridproof::eachLane<V>([](auto a, auto b, auto c) __attribute__((nodebug)) { return result; }, __VA_ARGS__)
#define __GP_UNARY(name, result)                                                                                       \
    template <class V>                                                                                                 \
    __GP_BOTH __gridproof::Vector<V> name(V a) {                                                                       \
        return __GP_EACH(V, result, a, 0, 0);                                                                          \
    }
#define __GP_BINARY(name, result)                                                                                      \
    template <class V>                                                                                                 \
    __GP_BOTH __gridproof::Vector<V> name(V a, V b) {                                                                  \
        return __GP_EACH(V, result, a, b, 0);                                                                          \
    }
#define __GP_OPERATOR(op)                                                                                              \
    __GP_BINARY(operator op, a op b)                                                                                   \
    template <class V>                                                                                                 \
    __GP_BOTH __gridproof::Vector<V> operator op(V a, __gridproof::Element<V> b) {                                     \
        return __GP_EACH(V, a op b, a, b, 0);                                                                          \
    }                                                                                                                  \
    template <class V>                                                                                                 \
    __GP_BOTH __gridproof::Vector<V> operator op(__gridproof::Element<V> a, V b) {                                     \
        return __GP_EACH(V, a op b, a, b, 0);                                                                          \
    }                                                                                                                  \
    template <class V, class Other>                                                                                    \
    __GP_BOTH __gridproof::Vector<V>& operator op##=(V & a, Other b) {                                                 \
        return a = a op b;                                                                                             \
    }
#define __GP_MAKE(V) template <class From> __GP_BOTH V make_##V(From a) { return __GP_EACH(V, a, a, 0, 0); }
#define __GP_MAKERS(name, T)                                                                                           \
    __GP_MAKE(name##2) __GP_MAKE(name##3) __GP_MAKE(name##4)                                                           \
    template <int = 0> __GP_BOTH name##3 make_##name##3(name##2 a, T z) { return {a.x, a.y, z}; }                      \
    template <int = 0> __GP_BOTH name##4 make_##name##4(name##3 a, T w) { return {a.x, a.y, a.z, w}; }

__GP_OPERATOR(+) __GP_OPERATOR(-) __GP_OPERATOR(*) __GP_OPERATOR(/)
__GP_UNARY(operator-, -a) __GP_UNARY(fabs, fabs(a)) __GP_UNARY(abs, abs(a)) __GP_UNARY(floorf, floorf(a))
__GP_UNARY(fracf, a - floorf(a))
__GP_BINARY(fminf, fminf(a, b)) __GP_BINARY(fmaxf, fmaxf(a, b)) __GP_BINARY(fmodf, fmodf(a, b))
__GP_BINARY(min, min(a, b)) __GP_BINARY(max, max(a, b))
__GP_MAKERS(float, float) __GP_MAKERS(int, int) __GP_MAKERS(uint, unsigned)

template <class T, class Low, class High>
__GP_BOTH T clamp(T x, Low low, High high) {
    if constexpr (__gridproof::isVector<T>)
        return __GP_EACH(T, max(b, min(a, c)), x, low, high);
    else
        return max(low, min(x, high));
}

template <class V>
__GP_BOTH __gridproof::Element<V> dot(V a, V b) {
    using __gridproof::lane;
    return a.x * b.x + a.y * b.y + lane<2>(a) * lane<2>(b) + lane<3>(a) * lane<3>(b);
}

template <class T, class Weight>
__GP_BOTH T lerp(T a, T b, Weight weight) { return a + weight * (b - a); }
template <class V>
__GP_BOTH __gridproof::Element<V> length(V a) { return sqrt(dot(a, a)); }
template <class V>
__GP_BOTH __gridproof::Vector<V> normalize(V a) { return a * rsqrt(dot(a, a)); }
template <class V>
__GP_BOTH __gridproof::Vector<V> reflect(V ray, V normal) { return ray - 2 * dot(normal, ray) * normal; }
template <class V>
__GP_BOTH __gridproof::Vector<V> cross(V a, V b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
template <int = 0>
__GP_BOTH float fracf(float a) { return a - floorf(a); }
template <int = 0>
__GP_BOTH float saturate(float a) { return __saturatef(a); }

#undef __GP_MAKERS
#undef __GP_MAKE
#undef __GP_OPERATOR
#undef __GP_BINARY
#undef __GP_UNARY
#undef __GP_EACH
