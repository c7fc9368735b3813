// args: --grid '(n+15)/16,(m+15)/16' --block 16,16 --buffer 'a=m*k' --buffer 'b=k*n' --buffer 'c=m*n' --requires 'm >= 1 && m <= 4096 && n >= 1 && n <= 4096 && k >= 1 && k <= 4096'
// expect: proved
// why: A barrier ends each step.
constexpr int T = 16;
__device__ float fetch(const float *p, int row, int col, int rows, int cols)
{
    return row < rows && col < cols ? p[row * cols + col] : 0.0f;
}

__global__ void matmul(const float *a, const float *b, float *c, int m, int n, int k)
{
    __shared__ float as[T][T], bs[T][T];
    const int tx = threadIdx.x, ty = threadIdx.y;
    const int row = blockIdx.y * T + ty, col = blockIdx.x * T + tx;
    float sum = 0.0f;
    for (int t = 0; t < (k + T - 1) / T; ++t) {
        as[ty][tx] = fetch(a, row, t * T + tx, m, k);
        bs[ty][tx] = fetch(b, t * T + ty, col, k, n);
        __syncthreads();
        for (int i = 0; i < T; ++i)
            sum += as[ty][i] * bs[i][tx];
        __syncthreads();
    }
    if (row < m && col < n)
        c[row * n + col] = sum;
}
