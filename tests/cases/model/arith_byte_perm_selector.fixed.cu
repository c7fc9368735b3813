// args: --grid 1 --block 32 --buffer in=32 --buffer bins=256
// expect: proved
// why: The upper three bytes come from the zero operand.
__global__ void bytes(const unsigned *in, int *bins)
{
    atomicAdd(bins + __byte_perm(in[threadIdx.x], 0, 0x4442), 1);
}
