// Included before every OpenCL source. Clang declares the standard builtins; these are the vendors'.
#pragma once

// Declares a builtin where it is called, for just those types, so that a kernel that calls none pays nothing.
#define __GP_CALL(Result, name, types, ...) ({ Result __attribute__((overloadable)) name types; name(__VA_ARGS__); })
#define __GP_TYPE(value) __typeof__(((void)0, (value)))

#ifdef cl_intel_subgroups
#define __GP_SHUFFLE(name, x, lane) __GP_CALL(__GP_TYPE(x), name, (__GP_TYPE(x), uint), x, lane)
#define __GP_SHUFFLE_PAIR(name, x, y, lane)                                                                            \
    __GP_CALL(__GP_TYPE(x), name, (__GP_TYPE(x), __GP_TYPE(x), uint), x, y, lane)
#define intel_sub_group_shuffle(...) __GP_SHUFFLE(intel_sub_group_shuffle, __VA_ARGS__)
#define intel_sub_group_shuffle_xor(...) __GP_SHUFFLE(intel_sub_group_shuffle_xor, __VA_ARGS__)
#define intel_sub_group_shuffle_up(...) __GP_SHUFFLE_PAIR(intel_sub_group_shuffle_up, __VA_ARGS__)
#define intel_sub_group_shuffle_down(...) __GP_SHUFFLE_PAIR(intel_sub_group_shuffle_down, __VA_ARGS__)

// The place is a pointer, or an image and its coordinates.
#define __GP_READ(T, place, ...)                                                                                       \
    __GP_CALL(T, intel_sub_group_block_read_##T, (__typeof__(place) __VA_OPT__(, int2)),                               \
              place __VA_OPT__(, ) __VA_ARGS__)
#define __GP_WRITE(T, place, first, ...)                                                                               \
    __GP_CALL(void, intel_sub_group_block_write_##T, (__typeof__(place), __VA_OPT__(int2, ) T), place,                 \
              first __VA_OPT__(, ) __VA_ARGS__)
#define intel_sub_group_block_read(...) __GP_READ(uint, __VA_ARGS__)
#define intel_sub_group_block_read2(...) __GP_READ(uint2, __VA_ARGS__)
#define intel_sub_group_block_read4(...) __GP_READ(uint4, __VA_ARGS__)
#define intel_sub_group_block_read8(...) __GP_READ(uint8, __VA_ARGS__)
#define intel_sub_group_block_read_ui(...) __GP_READ(uint, __VA_ARGS__)
#define intel_sub_group_block_read_ui2(...) __GP_READ(uint2, __VA_ARGS__)
#define intel_sub_group_block_read_ui4(...) __GP_READ(uint4, __VA_ARGS__)
#define intel_sub_group_block_read_ui8(...) __GP_READ(uint8, __VA_ARGS__)
#define intel_sub_group_block_read_us(...) __GP_READ(ushort, __VA_ARGS__)
#define intel_sub_group_block_read_us2(...) __GP_READ(ushort2, __VA_ARGS__)
#define intel_sub_group_block_read_us4(...) __GP_READ(ushort4, __VA_ARGS__)
#define intel_sub_group_block_read_us8(...) __GP_READ(ushort8, __VA_ARGS__)
#define intel_sub_group_block_read_uc(...) __GP_READ(uchar, __VA_ARGS__)
#define intel_sub_group_block_read_uc2(...) __GP_READ(uchar2, __VA_ARGS__)
#define intel_sub_group_block_read_uc4(...) __GP_READ(uchar4, __VA_ARGS__)
#define intel_sub_group_block_read_uc8(...) __GP_READ(uchar8, __VA_ARGS__)
#define intel_sub_group_block_read_uc16(...) __GP_READ(uchar16, __VA_ARGS__)
#define intel_sub_group_block_read_ul(...) __GP_READ(ulong, __VA_ARGS__)
#define intel_sub_group_block_read_ul2(...) __GP_READ(ulong2, __VA_ARGS__)
#define intel_sub_group_block_read_ul4(...) __GP_READ(ulong4, __VA_ARGS__)
#define intel_sub_group_block_read_ul8(...) __GP_READ(ulong8, __VA_ARGS__)
#define intel_sub_group_block_write(...) __GP_WRITE(uint, __VA_ARGS__)
#define intel_sub_group_block_write2(...) __GP_WRITE(uint2, __VA_ARGS__)
#define intel_sub_group_block_write4(...) __GP_WRITE(uint4, __VA_ARGS__)
#define intel_sub_group_block_write8(...) __GP_WRITE(uint8, __VA_ARGS__)
#define intel_sub_group_block_write_ui(...) __GP_WRITE(uint, __VA_ARGS__)
#define intel_sub_group_block_write_ui2(...) __GP_WRITE(uint2, __VA_ARGS__)
#define intel_sub_group_block_write_ui4(...) __GP_WRITE(uint4, __VA_ARGS__)
#define intel_sub_group_block_write_ui8(...) __GP_WRITE(uint8, __VA_ARGS__)
#define intel_sub_group_block_write_us(...) __GP_WRITE(ushort, __VA_ARGS__)
#define intel_sub_group_block_write_us2(...) __GP_WRITE(ushort2, __VA_ARGS__)
#define intel_sub_group_block_write_us4(...) __GP_WRITE(ushort4, __VA_ARGS__)
#define intel_sub_group_block_write_us8(...) __GP_WRITE(ushort8, __VA_ARGS__)
#define intel_sub_group_block_write_uc(...) __GP_WRITE(uchar, __VA_ARGS__)
#define intel_sub_group_block_write_uc2(...) __GP_WRITE(uchar2, __VA_ARGS__)
#define intel_sub_group_block_write_uc4(...) __GP_WRITE(uchar4, __VA_ARGS__)
#define intel_sub_group_block_write_uc8(...) __GP_WRITE(uchar8, __VA_ARGS__)
#define intel_sub_group_block_write_uc16(...) __GP_WRITE(uchar16, __VA_ARGS__)
#define intel_sub_group_block_write_ul(...) __GP_WRITE(ulong, __VA_ARGS__)
#define intel_sub_group_block_write_ul2(...) __GP_WRITE(ulong2, __VA_ARGS__)
#define intel_sub_group_block_write_ul4(...) __GP_WRITE(ulong4, __VA_ARGS__)
#define intel_sub_group_block_write_ul8(...) __GP_WRITE(ulong8, __VA_ARGS__)
#endif

// These names are not reserved, so they appear only once the user defines the extension's macro.
#ifdef cl_qcom_extra_vector_types
typedef float float32 __attribute__((ext_vector_type(32)));
// Clang's component names end at `sf`.
#define sg hi.s0
#define sh hi.s1
#define si hi.s2
#define sj hi.s3
#define sk hi.s4
#define sl hi.s5
#define sm hi.s6
#define sn hi.s7
#define so hi.s8
#define sp hi.s9
#define sq hi.sa
#define sr hi.sb
#define ss hi.sc
#define st hi.sd
#define su hi.se
#define sv hi.sf
#endif
#ifdef cl_qcom_subgroup_shuffle
enum {
    CLK_SUB_GROUP_SHUFFLE_WIDTH_WAVE_SIZE_QCOM,
    CLK_SUB_GROUP_SHUFFLE_WIDTH_W4_QCOM,
    CLK_SUB_GROUP_SHUFFLE_WIDTH_W8_QCOM
};
#define __GP_QCOM_SHUFFLE(name, x, ...)                                                                                \
    __GP_CALL(__GP_TYPE(x), name, (__GP_TYPE(x), uint, int, __GP_TYPE(x)), x, __VA_ARGS__)
#define qcom_sub_group_shuffle_up(...) __GP_QCOM_SHUFFLE(qcom_sub_group_shuffle_up, __VA_ARGS__)
#define qcom_sub_group_shuffle_down(...) __GP_QCOM_SHUFFLE(qcom_sub_group_shuffle_down, __VA_ARGS__)
#define qcom_sub_group_shuffle_xor(...) __GP_QCOM_SHUFFLE(qcom_sub_group_shuffle_xor, __VA_ARGS__)
#endif
#define qcom_get_physical_sub_group_id() __GP_CALL(uint, qcom_get_physical_sub_group_id, (void), )
