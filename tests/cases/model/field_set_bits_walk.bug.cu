// args: --grid '(words+63)/64' --block 64 --buffer mask=words --buffer 'out=32*words' --requires 'words >= 1 && words <= 100000'
// expect: bounds
// why: __ffs counts from 1.
__global__ void expand(const unsigned *mask, char *out, int words)
{
    const int w = blockIdx.x * blockDim.x + threadIdx.x;
    if (w >= words)
        return;
    for (unsigned m = mask[w]; m != 0; m &= m - 1)
        out[32 * w + __ffs(m)] = 1; // <- here
}
