// The common names of cuBLAS, so that the host code beside a kernel compiles.
#pragma once

#include <cuda_bf16.h>
#include <cuda_runtime.h>

typedef struct cublasContext* cublasHandle_t;
enum cublasStatus_t {
    CUBLAS_STATUS_SUCCESS,
    CUBLAS_STATUS_NOT_INITIALIZED,
    CUBLAS_STATUS_ALLOC_FAILED = 3,
    CUBLAS_STATUS_INVALID_VALUE = 7,
    CUBLAS_STATUS_EXECUTION_FAILED = 13,
    CUBLAS_STATUS_NOT_SUPPORTED = 15
};
enum cublasOperation_t { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C };
enum cublasMath_t { CUBLAS_DEFAULT_MATH, CUBLAS_TENSOR_OP_MATH, CUBLAS_PEDANTIC_MATH, CUBLAS_TF32_TENSOR_OP_MATH };
enum cublasGemmAlgo_t { CUBLAS_GEMM_DEFAULT = -1, CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99 };
enum cublasComputeType_t {
    CUBLAS_COMPUTE_16F = 64,
    CUBLAS_COMPUTE_32F = 68,
    CUBLAS_COMPUTE_64F = 70,
    CUBLAS_COMPUTE_32I = 72,
    CUBLAS_COMPUTE_32F_FAST_16F = 74,
    CUBLAS_COMPUTE_32F_FAST_16BF,
    CUBLAS_COMPUTE_32F_FAST_TF32 = 77
};

#define __GP_BLAS(name) cublasS##name(...), cublasD##name(...)
cublasStatus_t cublasCreate(...), cublasDestroy(...), cublasSetStream(...), cublasSetMathMode(...),
    cublasSetWorkspace(...), cublasSetVector(...), cublasGetVector(...), cublasSetMatrix(...), cublasGetMatrix(...),
    cublasHgemm(...), cublasGemmEx(...), cublasGemmBatchedEx(...), cublasGemmStridedBatchedEx(...), __GP_BLAS(axpy),
    __GP_BLAS(asum), __GP_BLAS(copy), __GP_BLAS(dot), __GP_BLAS(nrm2), __GP_BLAS(scal), __GP_BLAS(gemv), __GP_BLAS(ger),
    __GP_BLAS(geam), __GP_BLAS(gemm), __GP_BLAS(gemmBatched), __GP_BLAS(gemmStridedBatched);
#undef __GP_BLAS
