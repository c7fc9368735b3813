// args: --grid 1 --block 32 --buffer out=32
// expect: proved
// why: Lane 0 does not store.
__global__ void shift(int *out)
{
    const unsigned at = __shfl_up_sync(0xffffffffu, threadIdx.x, 1);
    if (threadIdx.x > 0)
        out[at] = threadIdx.x;
}
