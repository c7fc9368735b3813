// args: --grid '(n+255)/256' --block 256 --buffer x=n --buffer 'valid=(n+31)/32' --requires 'n >= 1 && n <= 10000000'
// expect: race
// why: 32 threads update one word of the bitmap.
__global__ void mark_valid(const float *x, unsigned *valid, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const bool ok = i < n && !isnan(x[i]);
    if (ok)
        valid[i / 32] |= 1u << (i % 32); // <- here
}
