// args: --grid 1 --block 8,8 --buffer in=64 --buffer bins=65
// expect: proved
// why: There is a bin for 64.
__global__ void tally(const int *in, int *bins)
{
    const int votes = __syncthreads_count(in[threadIdx.y * 8 + threadIdx.x] == 0);
    if (threadIdx.x + threadIdx.y == 0)
        bins[votes] = 1;
}
