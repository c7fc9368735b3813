// IEEE half precision.
#pragma once

__host__ __device__ unsigned short __gridproof_resize(float);
__host__ __device__ float __gridproof_resize(unsigned short);

#define __GP_HALF __half
#define __GP_PAIR __half2
#define __GP_RAW __half_raw
#define __GP_RAW_PAIR __half2_raw
#define __GP_NAME(before, after) before##half##after
#define __GP_PACK __gridproof_resize
#define __GP_UNPACK __gridproof_resize
#include <gridproof/small_float.h>

__GP_BOTH __half2 __half2half2(__half a) { return {a, a}; }

typedef __half half, __nv_half, nv_half;
typedef __half2 half2, __nv_half2, nv_half2;
