// args: --grid 4 --block 64 --buffer in=257 --buffer out=257 --alias in=out
// expect: proved
// why: Each thread reads its own cell.
__global__ void shift(const float *__restrict__ in, float *__restrict__ out)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = 2.0f * in[i];
}
