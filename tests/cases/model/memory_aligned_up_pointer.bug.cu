// args: --grid 1 --block 32 --shared-bytes 'n + 128' --buffer out=32 --requires 'n >= 1 && n <= 1000'
// expect: bounds
// why: Rounding the second array up to a word takes up to three more bytes.
__global__ void carve(float *out, int n)
{
    extern __shared__ char raw[];
    float *values = (float *)(((size_t)(raw + n) + 3) & ~(size_t)3);
    values[threadIdx.x] = 1; // <- here
    out[threadIdx.x] = values[threadIdx.x];
}
