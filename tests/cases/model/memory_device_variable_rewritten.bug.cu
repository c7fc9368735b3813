// args: --grid 1 --block 32 --buffer out=36
// expect: bounds
// why: The host may have replaced the shift.
__device__ int shift[2] = {0, 4};
__global__ void shifted(int *out, unsigned which)
{
    out[shift[which & 1] + threadIdx.x] = 1; // <- here
}
