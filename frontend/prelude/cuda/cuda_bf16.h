// bfloat16: the upper half of a float.
#pragma once

#include <cuda_fp16.h>

__GP_BOTH unsigned short __gridproof_to_bfloat16(float value) {
    const unsigned bits = __builtin_bit_cast(unsigned, value);
    const unsigned isNumber = value == value;
    return isNumber * ((bits + 0x7fff + (bits >> 16) % 2) >> 16) + (1 - isNumber) * 0x7fff;
}

#define __GP_HALF __nv_bfloat16
#define __GP_PAIR __nv_bfloat162
#define __GP_RAW __nv_bfloat16_raw
#define __GP_RAW_PAIR __nv_bfloat162_raw
#define __GP_NAME(before, after) before##bfloat16##after
#define __GP_PACK __gridproof_to_bfloat16
#define __GP_UNPACK(bits) __builtin_bit_cast(float, unsigned(bits) << 16)
#include <gridproof/small_float.h>

__GP_BOTH __nv_bfloat162 __bfloat162bfloat162(__nv_bfloat16 a) { return {a, a}; }

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
