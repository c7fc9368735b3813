// args: --kernel 'reduce<256>' --grid blocks --block 256 --let blocks --buffer x=n --buffer out=blocks --requires 'blocks >= 1 && blocks <= 1024 && n >= 1 && n <= 100000000'
// expect: race
// why: The last warp reads and writes in one step, as if it ran in lock-step.
template <unsigned Block> __global__ void reduce(const float *x, float *out, unsigned n)
{
    __shared__ float s[Block];
    const unsigned t = threadIdx.x;
    float v = 0.0f;
    for (unsigned i = blockIdx.x * 2 * Block + t; i < n; i += 2 * Block * gridDim.x)
        v += x[i] + (i + Block < n ? x[i + Block] : 0.0f);
    s[t] = v;
    __syncthreads();
    if (Block >= 256) { if (t < 128) s[t] = v += s[t + 128]; __syncthreads(); }
    if (Block >= 128) { if (t < 64) s[t] = v += s[t + 64]; __syncthreads(); }
    if (t < 32) {
        for (int d = 32; d > 0; d /= 2) {
            v += s[t + d]; // <- here
            s[t] = v; // <- here
            __syncwarp();
        }
    }
    if (t == 0)
        out[blockIdx.x] = v;
}
