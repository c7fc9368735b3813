// args: --grid 1 --block 32 --buffer in=32 --buffer bins=256
// expect: bounds
// why: The selector copies a second byte of the input.
__global__ void bytes(const unsigned *in, int *bins)
{
    atomicAdd(bins + __byte_perm(in[threadIdx.x], 0, 0x4412), 1); // <- here
}
