// The driver API's types. gridproof_cuda.h has declared the rest of what sources include this for.
#pragma once

#define CUDA_VERSION CUDART_VERSION

typedef enum cudaError_enum { CUDA_SUCCESS } CUresult;
typedef int CUdevice;
typedef unsigned long long CUdeviceptr;
typedef struct CUctx_st* CUcontext;
typedef struct CUmod_st* CUmodule;
typedef struct CUfunc_st* CUfunction;
typedef struct CUstream_st* CUstream;
