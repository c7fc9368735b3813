// Texture and surface objects.
#pragma once

#include <gridproof/vectors.h>

#ifndef __GP_TOOLKIT
typedef unsigned long long cudaTextureObject_t, cudaSurfaceObject_t;
enum cudaSurfaceBoundaryMode { cudaBoundaryModeZero, cudaBoundaryModeClamp, cudaBoundaryModeTrap };
#endif

/// Applies `fetch` to each way of reading a texture.
#define __GP_TEXTURE_FETCHES(fetch)                                                                                    \
    fetch(tex1Dfetch) fetch(tex1D) fetch(tex2D) fetch(tex3D) fetch(tex1DLayered) fetch(tex2DLayered) fetch(texCubemap) \
    fetch(texCubemapLayered) fetch(tex1DLod) fetch(tex2DLod) fetch(tex3DLod) fetch(tex1DLayeredLod)                    \
    fetch(tex2DLayeredLod) fetch(texCubemapLod) fetch(tex1DGrad) fetch(tex2DGrad) fetch(tex3DGrad) fetch(tex2Dgather)

#define __GP_FETCH(name) template <class T, class... Place> __device__ T name(cudaTextureObject_t, Place...);
__GP_TEXTURE_FETCHES(__GP_FETCH)
#undef __GP_FETCH

template <class T, class Handle>
__device__ T __gridproof_surface_read(Handle, int mode, int bytes, int dimensions, int x, int y, int z);
template <class T, class Handle>
__device__ void __gridproof_surface_write(Handle, int mode, int bytes, int dimensions, int x, int y, int z, T);

// A layer is one more dimension.
#define __GP_LIST(...) __VA_ARGS__
#define __GP_SURFACE(name, dimensions, parameters, place)                                                              \
    template <class T, class Handle>                                                                                   \
    __GP_DEVICE T name##read(Handle surface, __GP_LIST parameters, int mode = cudaBoundaryModeTrap) {                  \
        return __gridproof_surface_read<T>(surface, mode, sizeof(T), dimensions, __GP_LIST place);                     \
    }                                                                                                                  \
    template <class T, class Handle>                                                                                   \
    __GP_DEVICE void name##read(T* result, Handle surface, __GP_LIST parameters, int mode = cudaBoundaryModeTrap) {    \
        *result = __gridproof_surface_read<T>(surface, mode, sizeof(T), dimensions, __GP_LIST place);                  \
    }                                                                                                                  \
    template <class T, class Handle>                                                                                   \
    __GP_DEVICE void name##write(T texel, Handle surface, __GP_LIST parameters, int mode = cudaBoundaryModeTrap) {     \
        __gridproof_surface_write(surface, mode, sizeof(T), dimensions, __GP_LIST place, texel);                       \
    }
__GP_SURFACE(surf1D, 1, (int x), (x, 0, 0))
__GP_SURFACE(surf2D, 2, (int x, int y), (x, y, 0))
__GP_SURFACE(surf3D, 3, (int x, int y, int z), (x, y, z))
__GP_SURFACE(surf1DLayered, 2, (int x, int y), (x, y, 0))
__GP_SURFACE(surf2DLayered, 3, (int x, int y, int z), (x, y, z))
#undef __GP_SURFACE
#undef __GP_LIST

#ifndef __GP_TOOLKIT
enum cudaTextureReadMode { cudaReadModeElementType, cudaReadModeNormalizedFloat };

struct cudaExtent {
    size_t width, height, depth;
};
struct cudaPos {
    size_t x, y, z;
};
struct cudaPitchedPtr {
    void* ptr;
    size_t pitch, xsize, ysize;
};
#endif
