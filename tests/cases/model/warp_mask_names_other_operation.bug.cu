// args: --grid 1 --block 32 --buffer out=32
// expect: divergence
// why: Half of the lanes shuffle while the others vote.
__global__ void mixed(int *out)
{
    if (threadIdx.x < 16)
        out[threadIdx.x] = __shfl_sync(0xffffffffu, 1, 0); // <- here
    else
        out[threadIdx.x] = __any_sync(0xffffffffu, 1); // <- here
}
