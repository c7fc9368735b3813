// args: --grid 1 --block 32 --buffer in=32 --buffer out=32 --strict-barriers
// expect: divergence
// why: A shuffle of width 16 gives each half of the warp its own count.
__global__ void countdown(const int *in, int *out)
{
    int left = __shfl_sync(0xffffffffu, in[threadIdx.x], 0);
    while (left > 0) { // <- here
        __syncthreads(); // <- here
        left = __shfl_sync(0xffffffffu, left - 1 - (threadIdx.x >> 4), 0, 16);
    }
    out[threadIdx.x] = left;
}
