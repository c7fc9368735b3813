// args: --grid 4 --block 64 --buffer in=256 --buffer best=1
// expect: proved
// why: Only atomics touch the cell.
__global__ void largest(const int *in, volatile int *best)
{
    int v = in[blockIdx.x * 64 + threadIdx.x];
    if (v > 0)
        atomicMax((int *)best, v);
}
