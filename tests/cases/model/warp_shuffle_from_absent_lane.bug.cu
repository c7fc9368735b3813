// args: --grid 1 --block 48 --buffer in=64 --buffer out=48
// expect: bounds
// why: The second warp has no lane 31.
__global__ void last(const int *in, int *out)
{
    const unsigned mask = threadIdx.x < 32 ? 0xffffffffu : 0xffffu;
    out[threadIdx.x] = in[__shfl_sync(mask, threadIdx.x, 31)]; // <- here
}
