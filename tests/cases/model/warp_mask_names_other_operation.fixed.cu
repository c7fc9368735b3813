// args: --grid 1 --block 32 --buffer out=32
// expect: proved
// why: All lanes shuffle.
__global__ void mixed(int *out)
{
    if (threadIdx.x < 16)
        out[threadIdx.x] = __shfl_sync(0xffffffffu, 1, 0);
    else
        out[threadIdx.x] = __shfl_sync(0xffffffffu, 2, 0);
}
