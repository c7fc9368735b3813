// args: --grid rows --block 128 --let rows --buffer 'x=rows*cols' --requires 'rows >= 1 && rows <= 4096 && cols >= 8 && cols <= 8192 && cols % 4 == 0'
// expect: bounds race
// why: Packs of eight overrun rows whose length is only a multiple of four.
#include <cuda_bf16.h>
struct alignas(8) Pack { __nv_bfloat16 v[8]; };
__global__ void relu(__nv_bfloat16 *x, int cols)
{
    x += (size_t)blockIdx.x * cols;
    for (int c = threadIdx.x * 8; c < cols; c += blockDim.x * 8) {
        Pack p = *reinterpret_cast<Pack *>(x + c); // <- here
#pragma unroll
        for (int k = 0; k < 8; ++k)
            p.v[k] = __float2bfloat16(fmaxf(__bfloat162float(p.v[k]), 0.0f));
        *reinterpret_cast<Pack *>(x + c) = p; // <- here
    }
}
