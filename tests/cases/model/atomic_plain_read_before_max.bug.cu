// args: --grid 4 --block 64 --buffer in=256 --buffer best=1
// expect: race
// why: The plain read that is to spare the atomic races with it.
__global__ void largest(const int *in, volatile int *best)
{
    int v = in[blockIdx.x * 64 + threadIdx.x];
    if (v > *best) // <- here
        atomicMax((int *)best, v); // <- here
}
