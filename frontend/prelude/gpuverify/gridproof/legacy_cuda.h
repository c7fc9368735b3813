// What CUDA kernels of GPUVerify's time take for granted: texture references, and the vector operators of the samples.
#pragma once

#include <curand_kernel.h>
#include <math_constants.h>

typedef unsigned char uchar;

#define cudaTextureType1D 0x01
#define cudaTextureType2D 0x02
#define cudaTextureType3D 0x03
#define cudaTextureTypeCubemap 0x0C
#define cudaTextureType1DLayered 0xF1
#define cudaTextureType2DLayered 0xF2
#define cudaTextureTypeCubemapLayered 0xFC
#define cudaSurfaceType1D 0x01
#define cudaSurfaceType2D 0x02
#define cudaSurfaceType3D 0x03

template <class T, int Shape = cudaTextureType1D, cudaTextureReadMode Mode = cudaReadModeElementType>
struct __attribute__((device_builtin_texture_type)) texture {
    unsigned long long __handle;
};
template <class T, int Shape = cudaSurfaceType1D>
struct __attribute__((device_builtin_surface_type)) surface {
    unsigned long long __handle;
};

namespace __gridproof {

/// 0 for a type that is no vector.
template <class V, class = void>
constexpr int lanes = 0;
template <class V>
constexpr int lanes<V, decltype(void(V::x))> = sizeof(V) / sizeof(V::x);

template <class T, cudaTextureReadMode Mode>
__GP_DEVICE auto texel() {
    if constexpr (Mode == cudaReadModeElementType)
        return T();
    else if constexpr (lanes<T> == 4)
        return float4();
    else if constexpr (lanes<T> == 2)
        return float2();
    else
        return 0.0f;
}

} // namespace __gridproof

#define __GP_FETCH(name)                                                                                               \
    template <class T, int Shape, cudaTextureReadMode Mode, class... Place>                                            \
    __device__ decltype(__gridproof::texel<T, Mode>()) name(texture<T, Shape, Mode>, Place...);
__GP_TEXTURE_FETCHES(__GP_FETCH)
#undef __GP_FETCH

#include <gridproof/vector_math.h>
