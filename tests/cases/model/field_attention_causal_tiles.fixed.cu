// args: --grid '(n+31)/32' --block 32 --buffer 'q=n*d' --buffer 'k=n*d' --buffer out=n --shared-bytes '32*d*4' --strict-barriers --requires 'n >= 1 && n <= 4096 && d >= 1 && d <= 128'
// expect: proved
// why: The loop's bound is the block's.
__global__ void causal_scores(const float *q, const float *k, float *out, int n, int d)
{
    extern __shared__ float keys[];
    const int row = blockIdx.x * 32 + threadIdx.x;
    float top = -INFINITY;
    for (int first = 0; first <= (int)blockIdx.x * 32; first += 32) {
        for (int i = threadIdx.x; i < 32 * d; i += 32)
            keys[i] = first + i / d < n ? k[first * d + i] : 0.0f;
        __syncthreads();
        for (int j = 0; j < 32 && first + j <= row && row < n; ++j) {
            float s = 0.0f;
            for (int c = 0; c < d; ++c)
                s += q[row * d + c] * keys[j * d + c];
            top = fmaxf(top, s);
        }
        __syncthreads();
    }
    if (row < n)
        out[row] = top;
}
