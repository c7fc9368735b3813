// args: --grid rows --block padded --shared-bytes '4*padded' --let rows --buffer 'x=rows*cols' --buffer 'order=rows*cols' --requires 'rows >= 1 && rows <= 1024 && padded == 64 && cols >= 1 && cols <= padded'
// expect: proved
// why: Padding entries are compared without a load.
__device__ bool after(const float *row, unsigned a, unsigned b, unsigned cols)
{
    return a >= cols || (b < cols && row[a] > row[b]);
}

__global__ void argsort(const float *x, int *order, int cols, int padded)
{
    extern __shared__ int idx[];
    const int col = threadIdx.x;
    const float *row = x + blockIdx.x * cols;
    idx[col] = col;
    __syncthreads();
    for (int k = 2; k <= padded; k *= 2) {
        for (int j = k / 2; j > 0; j /= 2) {
            const int other = col ^ j;
            if (other > col && after(row, idx[col], idx[other], cols) == ((col & k) == 0)) {
                const int t = idx[col];
                idx[col] = idx[other];
                idx[other] = t;
            }
            __syncthreads();
        }
    }
    if (col < cols)
        order[blockIdx.x * cols + col] = idx[col];
}
