// args: --grid 1 --block 32 --buffer in=32 --buffer out=32 --strict-barriers
// expect: proved
// why: A shuffle of width 32 gives the whole warp one count.
__global__ void countdown(const int *in, int *out)
{
    int left = __shfl_sync(0xffffffffu, in[threadIdx.x], 0);
    while (left > 0) {
        __syncthreads();
        left = __shfl_sync(0xffffffffu, left - 1 - (threadIdx.x >> 4), 0, 32);
    }
    out[threadIdx.x] = left;
}
