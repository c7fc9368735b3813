// args: --grid 1 --block 32 --shared-bytes 'n + 131' --buffer out=32 --requires 'n >= 1 && n <= 1000'
// expect: proved
// why: The size allows for the padding.
__global__ void carve(float *out, int n)
{
    extern __shared__ char raw[];
    float *values = (float *)(((size_t)(raw + n) + 3) & ~(size_t)3);
    values[threadIdx.x] = 1;
    out[threadIdx.x] = values[threadIdx.x];
}
