// args: --grid 4 --block 64 --buffer in=257 --buffer out=257 --alias in=out
// expect: race
// why: In place, each thread reads the cell that its neighbour writes.
__global__ void shift(const float *__restrict__ in, float *__restrict__ out)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = 2.0f * in[i + 1]; // <- here
}
