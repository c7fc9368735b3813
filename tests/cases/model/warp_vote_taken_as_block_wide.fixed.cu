// args: --grid 1 --block 64 --buffer in=64 --buffer out=64 --strict-barriers
// expect: proved
// why: __syncthreads_or is uniform in the block.
__global__ void any_set(const int *in, int *out)
{
    if (__syncthreads_or(in[threadIdx.x])) {
        __syncthreads();
        out[threadIdx.x] = 1;
    }
}
