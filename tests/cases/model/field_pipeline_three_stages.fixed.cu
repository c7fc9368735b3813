// args: --grid 4 --block 64 --buffer 'x=256*(steps+2)' --buffer out=256 --requires 'steps >= 1 && steps <= 10000'
// expect: proved
// why: The load comes after the barrier.
__global__ void pipeline(const float *x, float *out, int steps)
{
    __shared__ float ring[3][64];
    const int t = threadIdx.x, g = blockIdx.x * 64 + t;
    ring[0][t] = x[g];
    ring[1][t] = x[256 + g];
    float sum = 0.0f;
    int read = 0, write = 2;
    for (int s = 0; s < steps; ++s) {
        __syncthreads();
        ring[write][t] = x[256 * (s + 2) + g];
        sum += ring[read][63 - t];
        read = read == 2 ? 0 : read + 1;
        write = write == 2 ? 0 : write + 1;
    }
    out[g] = sum;
}
