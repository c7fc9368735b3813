// args: --grid '(ow+15)/16,(oh+15)/16' --block 16,16 --buffer 'src=w*h' --buffer 'dst=ow*oh' --requires 'w >= 1 && w <= 2048 && h >= 1 && h <= 2048 && ow >= 1 && ow <= 4096 && oh >= 1 && oh <= 4096'
// expect: bounds
// why: Rounding to the nearest source row can give h.
__device__ int source(int i, int from, int to) { return (i * from + to / 2) / to; }

__global__ void resize_nearest(const uchar4 *src, uchar4 *dst, int w, int h, int ow, int oh)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < ow && y < oh)
        dst[y * ow + x] = src[source(y, h, oh) * w + source(x, w, ow)]; // <- here
}
