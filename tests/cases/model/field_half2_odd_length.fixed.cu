// args: --grid '((n+1)/2+255)/256' --block 256 --buffer x=n --buffer y=n --requires 'n >= 1 && n <= 10000000'
// expect: proved
// why: The odd element is handled alone.
#include <cuda_fp16.h>
__global__ void axpy(const __half *x, __half *y, float a, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const __half2 scale = __float2half2_rn(a);
    if (2 * i + 1 < n) {
        __half2 *to = reinterpret_cast<__half2 *>(y) + i;
        *to = __hfma2(scale, reinterpret_cast<const __half2 *>(x)[i], *to);
    } else if (2 * i < n) {
        y[2 * i] = __hfma(__low2half(scale), x[2 * i], y[2 * i]);
    }
}
