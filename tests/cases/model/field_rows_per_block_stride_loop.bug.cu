// args: --grid blocks --block 64 --let blocks --buffer 'x=rows*64' --requires 'blocks >= 1 && blocks <= 256 && rows >= 1 && rows <= 100000'
// expect: race
// why: The next row's maximum is cleared while this one is still being read.
__global__ void normalise(int *x, int rows)
{
    __shared__ int top;
    for (int row = blockIdx.x; row < rows; row += gridDim.x) {
        if (threadIdx.x == 0)
            top = 1; // <- here
        __syncthreads();
        atomicMax(&top, x[row * 64 + threadIdx.x]);
        __syncthreads();
        x[row * 64 + threadIdx.x] /= top; // <- here
    }
}
