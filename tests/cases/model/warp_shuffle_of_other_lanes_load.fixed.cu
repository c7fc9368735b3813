// args: --grid 1 --block 32 --buffer idx=32 --buffer in=100 --buffer out=32
// expect: proved
// why: The lane checks the index that it uses.
__global__ void gather(const unsigned *idx, const int *in, int *out)
{
    const unsigned own = idx[threadIdx.x], next = __shfl_xor_sync(0xffffffffu, own, 1);
    if (next < 100)
        out[threadIdx.x] = in[next];
}
