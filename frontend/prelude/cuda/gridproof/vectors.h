// Vector types, with the alignment that they have in the toolkit.
#pragma once

#define __GP_VECTORS_BUT_THREE(name, T)                                                                                \
    struct name##1 { T x; };                                                                                           \
    struct __align__(2 * sizeof(T)) name##2 { T x, y; };                                                               \
    struct __align__(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; };                                    \
    __GP_BOTH constexpr name##1 make_##name##1(T x) { return {x}; }                                                    \
    __GP_BOTH constexpr name##2 make_##name##2(T x, T y) { return {x, y}; }                                            \
    __GP_BOTH constexpr name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }                                    \
    __GP_BOTH constexpr name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
#define __GP_VECTORS(name, T)                                                                                          \
    struct name##3 { T x, y, z; };                                                                                     \
    __GP_VECTORS_BUT_THREE(name, T)

__GP_VECTORS(char, signed char)
__GP_VECTORS(uchar, unsigned char)
__GP_VECTORS(short, short)
__GP_VECTORS(ushort, unsigned short)
__GP_VECTORS(int, int)
__GP_VECTORS_BUT_THREE(uint, unsigned)
__GP_VECTORS(long, long)
__GP_VECTORS(ulong, unsigned long)
__GP_VECTORS(longlong, long long)
__GP_VECTORS(ulonglong, unsigned long long)
__GP_VECTORS(float, float)
__GP_VECTORS(double, double)

#undef __GP_VECTORS
#undef __GP_VECTORS_BUT_THREE
