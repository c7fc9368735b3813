// args: --let n --let slots --grid n --block 64 --buffer slot=n --buffer 'src=n*d' --buffer 'cache=slots*d' --requires 'n >= 1 && n <= 4096 && d >= 1 && d <= 1024 && slots >= 1 && slots <= 65536 && slot[_] < slots'
// expect: race
// why: Two tokens may name one slot.
__global__ void store_rows(const float *src, const long long *slot, float *cache, int d)
{
    const long long s = slot[blockIdx.x];
    if (s < 0)
        return;
    for (int c = threadIdx.x; c < d; c += blockDim.x)
        cache[s * d + c] = src[blockIdx.x * d + c]; // <- here
}
