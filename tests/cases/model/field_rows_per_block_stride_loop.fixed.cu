// args: --grid blocks --block 64 --let blocks --buffer 'x=rows*64' --requires 'blocks >= 1 && blocks <= 256 && rows >= 1 && rows <= 100000'
// expect: proved
// why: A barrier ends each row.
__global__ void normalise(int *x, int rows)
{
    __shared__ int top;
    for (int row = blockIdx.x; row < rows; row += gridDim.x) {
        if (threadIdx.x == 0)
            top = 1;
        __syncthreads();
        atomicMax(&top, x[row * 64 + threadIdx.x]);
        __syncthreads();
        x[row * 64 + threadIdx.x] /= top;
        __syncthreads();
    }
}
