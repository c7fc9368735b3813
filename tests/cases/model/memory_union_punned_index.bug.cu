// args: --grid 1 --block 32 --buffer in=32 --buffer bins=256
// expect: bounds
// why: The upper half of the word has 16 bits.
__global__ void split(const unsigned *in, int *bins)
{
    union { unsigned word; unsigned short half[2]; unsigned char byte[4]; } u;
    u.word = in[threadIdx.x];
    atomicAdd(bins + u.half[threadIdx.x & 1], 1); // <- here
}
