// args: --grid 1 --block 64 --buffer in=64 --buffer out=64 --strict-barriers
// expect: divergence
// why: A warp vote is uniform in its warp only.
__global__ void any_set(const int *in, int *out)
{
    if (__any_sync(0xffffffffu, in[threadIdx.x])) { // <- here
        __syncthreads(); // <- here
        out[threadIdx.x] = 1;
    }
}
