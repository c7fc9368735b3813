// The runtime API, so that host code compiles and instantiates its kernels. No host code is ever run, so the functions
// that tell nothing about a launch take any arguments.
#pragma once

#include <limits.h>

#define M_E 2.7182818284590452354
#define M_LOG2E 1.4426950408889634074
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_2_PI 0.63661977236758134308
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440
#define RAND_MAX 2147483647
#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1

// The toolkit's headers bring these in from the C and C++ libraries.
typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef long int64_t;
typedef unsigned char uint8_t;
typedef unsigned short uint16_t;
typedef unsigned uint32_t;
typedef unsigned long uint64_t, uintptr_t;
template <int = 0>
[[noreturn]] void exit(int);
template <int = 0>
void* calloc(size_t, size_t);
template <int = 0>
int rand();
template <int = 0>
void srand(unsigned);
template <int = 0>
int atoi(const char*);
namespace std {
typedef ::size_t size_t;
using ::abs, ::ceil, ::cos, ::exp, ::fabs, ::floor, ::fmax, ::fmin, ::isfinite, ::isinf, ::isnan, ::log, ::pow, ::round,
    ::sin, ::sqrt, ::tanh;
} // namespace std

enum cudaError {
    cudaSuccess = 0,
    cudaErrorInvalidValue = 1,
    cudaErrorMemoryAllocation = 2,
    cudaErrorInitializationError = 3,
    cudaErrorInvalidConfiguration = 9,
    cudaErrorInsufficientDriver = 35,
    cudaErrorNoDevice = 100,
    cudaErrorInvalidDevice = 101,
    cudaErrorNotReady = 600,
    cudaErrorPeerAccessAlreadyEnabled = 704,
    cudaErrorLaunchFailure = 719,
    cudaErrorNotSupported = 801,
    cudaErrorUnknown = 999
};
typedef cudaError cudaError_t;
typedef struct CUstream_st* cudaStream_t;
typedef struct CUevent_st* cudaEvent_t;
typedef struct CUgraph_st* cudaGraph_t;
typedef struct CUgraphExec_st* cudaGraphExec_t;
typedef struct cudaArray* cudaArray_t;

#define cudaStreamDefault 0x00
#define cudaStreamNonBlocking 0x01
#define cudaStreamLegacy ((cudaStream_t)0x1)
#define cudaStreamPerThread ((cudaStream_t)0x2)
#define cudaEventDefault 0x00
#define cudaEventBlockingSync 0x01
#define cudaEventDisableTiming 0x02
#define cudaHostAllocDefault 0x00
#define cudaHostAllocPortable 0x01
#define cudaHostAllocMapped 0x02
#define cudaHostAllocWriteCombined 0x04
#define cudaHostRegisterDefault 0x00
#define cudaMemAttachGlobal 0x01
#define cudaMemAttachHost 0x02
#define cudaArraySurfaceLoadStore 0x02
#define cudaCpuDeviceId (-1)

enum cudaMemcpyKind {
    cudaMemcpyHostToHost,
    cudaMemcpyHostToDevice,
    cudaMemcpyDeviceToHost,
    cudaMemcpyDeviceToDevice,
    cudaMemcpyDefault
};
enum cudaFuncAttribute {
    cudaFuncAttributeMaxDynamicSharedMemorySize = 8,
    cudaFuncAttributePreferredSharedMemoryCarveout
};
enum cudaFuncCache {
    cudaFuncCachePreferNone,
    cudaFuncCachePreferShared,
    cudaFuncCachePreferL1,
    cudaFuncCachePreferEqual
};
enum cudaLimit { cudaLimitStackSize, cudaLimitPrintfFifoSize, cudaLimitMallocHeapSize };
enum cudaStreamCaptureMode {
    cudaStreamCaptureModeGlobal,
    cudaStreamCaptureModeThreadLocal,
    cudaStreamCaptureModeRelaxed
};
enum cudaDeviceAttr {
    cudaDevAttrMaxThreadsPerBlock = 1,
    cudaDevAttrMaxGridDimX = 5,
    cudaDevAttrMaxSharedMemoryPerBlock = 8,
    cudaDevAttrWarpSize = 10,
    cudaDevAttrClockRate = 13,
    cudaDevAttrMultiProcessorCount = 16,
    cudaDevAttrL2CacheSize = 38,
    cudaDevAttrMaxThreadsPerMultiProcessor = 39,
    cudaDevAttrComputeCapabilityMajor = 75,
    cudaDevAttrComputeCapabilityMinor = 76,
    cudaDevAttrMaxSharedMemoryPerMultiprocessor = 81,
    cudaDevAttrCooperativeLaunch = 95,
    cudaDevAttrMaxSharedMemoryPerBlockOptin = 97
};
typedef enum cudaDataType_t {
    CUDA_R_32F,
    CUDA_R_64F,
    CUDA_R_16F,
    CUDA_R_8I,
    CUDA_R_32I = 10,
    CUDA_R_16BF = 14
} cudaDataType;

struct cudaDeviceProp {
    char name[256];
    size_t totalGlobalMem, sharedMemPerBlock, totalConstMem, memPitch, textureAlignment, sharedMemPerMultiprocessor,
        sharedMemPerBlockOptin;
    int regsPerBlock, warpSize, maxThreadsPerBlock, maxThreadsDim[3], maxGridSize[3], clockRate, major, minor,
        multiProcessorCount, integrated, canMapHostMemory, computeMode, concurrentKernels, ECCEnabled, pciBusID,
        pciDeviceID, asyncEngineCount, unifiedAddressing, memoryClockRate, memoryBusWidth, l2CacheSize,
        maxThreadsPerMultiProcessor, regsPerMultiprocessor, managedMemory, cooperativeLaunch,
        maxBlocksPerMultiProcessor;
};
struct cudaFuncAttributes {
    size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
    int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion, maxDynamicSharedSizeBytes;
};

enum cudaChannelFormatKind { cudaChannelFormatKindSigned, cudaChannelFormatKindUnsigned, cudaChannelFormatKindFloat };
enum cudaResourceType {
    cudaResourceTypeArray,
    cudaResourceTypeMipmappedArray,
    cudaResourceTypeLinear,
    cudaResourceTypePitch2D
};
enum cudaTextureAddressMode { cudaAddressModeWrap, cudaAddressModeClamp, cudaAddressModeMirror, cudaAddressModeBorder };
enum cudaTextureFilterMode { cudaFilterModePoint, cudaFilterModeLinear };
struct cudaChannelFormatDesc {
    int x, y, z, w;
    cudaChannelFormatKind f;
};
struct cudaResourceDesc {
    cudaResourceType resType;
    union {
        struct {
            cudaArray_t array;
        } array;
        struct {
            void* devPtr;
            cudaChannelFormatDesc desc;
            size_t sizeInBytes, width, height, pitchInBytes;
        } linear, pitch2D;
    } res;
};
struct cudaTextureDesc {
    cudaTextureAddressMode addressMode[3];
    cudaTextureFilterMode filterMode;
    cudaTextureReadMode readMode;
    int normalizedCoords;
};
template <class T = void>
cudaChannelFormatDesc cudaCreateChannelDesc(...);
cudaExtent make_cudaExtent(size_t, size_t, size_t);

// Clang turns `<<<...>>>` into a call of one of these.
extern "C" __host__ __device__ cudaError_t cudaConfigureCall(dim3 grid, dim3 block, size_t sharedBytes = 0,
                                                             cudaStream_t = 0);
extern "C" unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes = 0, cudaStream_t = 0);

template <class T>
cudaError_t cudaMalloc(T** pointer, size_t bytes);
template <class T>
cudaError_t cudaMallocManaged(T** pointer, size_t bytes, unsigned flags = cudaMemAttachGlobal);
template <class T>
cudaError_t cudaMallocAsync(T** pointer, size_t bytes, cudaStream_t);
template <class T>
cudaError_t cudaMallocHost(T** pointer, size_t bytes, unsigned flags = 0);
template <class T>
cudaError_t cudaHostAlloc(T** pointer, size_t bytes, unsigned flags);
template <class T>
cudaError_t cudaMallocPitch(T** pointer, size_t* pitch, size_t width, size_t height);
cudaError_t cudaFree(void*), cudaFreeHost(void*), cudaFreeAsync(void*, cudaStream_t),
    cudaMemcpy(void*, const void*, size_t, cudaMemcpyKind),
    cudaMemcpyAsync(void*, const void*, size_t, cudaMemcpyKind, cudaStream_t = 0), cudaMemset(void*, int, size_t),
    cudaMemsetAsync(void*, int, size_t, cudaStream_t = 0), cudaDeviceSynchronize(), cudaThreadSynchronize(),
    cudaDeviceReset(), cudaGetLastError(), cudaPeekAtLastError(), cudaSetDevice(int), cudaGetDevice(int*),
    cudaGetDeviceCount(int*), cudaGetDeviceProperties(cudaDeviceProp*, int),
    cudaDeviceGetAttribute(int*, cudaDeviceAttr, int), cudaProfilerStart(), cudaProfilerStop();
const char *cudaGetErrorString(cudaError_t), *cudaGetErrorName(cudaError_t);

template <class T>
cudaError_t cudaMemcpyToSymbol(const T& symbol, const void*, size_t, ...);
template <class T>
cudaError_t cudaMemcpyToSymbolAsync(const T& symbol, const void*, size_t, ...);
template <class T>
cudaError_t cudaMemcpyFromSymbol(void*, const T& symbol, size_t, ...);
template <class T>
cudaError_t cudaGetSymbolAddress(void**, const T& symbol);
template <class Kernel>
cudaError_t cudaFuncSetAttribute(Kernel*, cudaFuncAttribute, int);
template <class Kernel>
cudaError_t cudaFuncSetCacheConfig(Kernel*, cudaFuncCache);
template <class Kernel>
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes*, Kernel*);
template <class Kernel>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int*, Kernel, int, size_t);
template <class Kernel>
cudaError_t cudaOccupancyMaxPotentialBlockSize(int*, int*, Kernel, size_t = 0, int = 0);
template <class Kernel>
cudaError_t cudaLaunchKernel(Kernel*, dim3, dim3, void**, size_t = 0, cudaStream_t = 0);
template <class Kernel>
cudaError_t cudaLaunchCooperativeKernel(Kernel*, dim3, dim3, void**, size_t = 0, cudaStream_t = 0);

cudaError_t cudaMemcpy2D(...), cudaMemcpy2DAsync(...), cudaMemcpy3D(...), cudaMemcpyPeer(...), cudaMemcpyPeerAsync(...),
    cudaMemcpyToArray(...), cudaMemcpy2DToArray(...), cudaMemset2D(...), cudaMalloc3D(...), cudaMallocArray(...),
    cudaMalloc3DArray(...), cudaFreeArray(...), cudaMemGetInfo(...), cudaMemPrefetchAsync(...), cudaMemAdvise(...),
    cudaHostRegister(...), cudaHostUnregister(...), cudaHostGetDevicePointer(...), cudaStreamCreate(...),
    cudaStreamCreateWithFlags(...), cudaStreamCreateWithPriority(...), cudaStreamDestroy(...),
    cudaStreamSynchronize(...), cudaStreamWaitEvent(...), cudaStreamQuery(...), cudaStreamBeginCapture(...),
    cudaStreamEndCapture(...), cudaGraphInstantiate(...), cudaGraphLaunch(...), cudaGraphDestroy(...),
    cudaGraphExecDestroy(...), cudaEventCreate(...), cudaEventCreateWithFlags(...), cudaEventRecord(...),
    cudaEventSynchronize(...), cudaEventQuery(...), cudaEventElapsedTime(...), cudaEventDestroy(...),
    cudaCreateTextureObject(...), cudaDestroyTextureObject(...), cudaCreateSurfaceObject(...),
    cudaDestroySurfaceObject(...), cudaDeviceSetLimit(...), cudaDeviceGetLimit(...), cudaDeviceSetCacheConfig(...),
    cudaDeviceCanAccessPeer(...), cudaDeviceEnablePeerAccess(...), cudaSetDeviceFlags(...), cudaDriverGetVersion(...),
    cudaRuntimeGetVersion(...);
