// Stands in for gridproof_cuda.h when an installed toolkit is used. Types, the host's API and the libraries are the
// toolkit's. The device's own functions stay those of the built-in prelude, which the builtin table knows.
#pragma once

#define __GP_TOOLKIT
#define __CUDACC__ 1

// The guards of the toolkit's headers that only nvcc can compile.
#define __COMMON_FUNCTIONS_H__
#define __DEVICE_FUNCTIONS_H__
#define __DEVICE_LAUNCH_PARAMETERS_H__
#define __MATH_FUNCTIONS_H__

#include <cuda.h>
#include <cuda_runtime.h>

#pragma push_macro("CUDART_VERSION")
#include <gridproof/language.h>
#pragma pop_macro("CUDART_VERSION")
#undef __CUDACC_VER_MAJOR__
#undef __CUDACC_VER_MINOR__
#define __CUDACC_VER_MAJOR__ (CUDART_VERSION / 1000)
#define __CUDACC_VER_MINOR__ (CUDART_VERSION % 1000 / 10)

#include <gridproof/device_api.h>
#include <gridproof/library.h>
#include <gridproof/textures.h>

#include <assert.h>
#include <limits.h>
#include <math.h>
#include <new>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/// What Clang makes of <<<...>>>.
extern "C" cudaError_t cudaConfigureCall(dim3 grid, dim3 block, size_t bytes = 0, cudaStream_t stream = 0);

/// What the toolkit's libraries call beyond the prelude.
__device__ float __fmaf_ieee_rn(float, float, float);
__device__ void __barrier_sync(unsigned), __barrier_sync_count(unsigned, unsigned);
