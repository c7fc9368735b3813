// args: --grid 1 --block 32 --buffer in=32 --buffer bins=256
// expect: proved
// why: One byte has 8.
__global__ void split(const unsigned *in, int *bins)
{
    union { unsigned word; unsigned short half[2]; unsigned char byte[4]; } u;
    u.word = in[threadIdx.x];
    atomicAdd(bins + u.byte[threadIdx.x & 3], 1);
}
