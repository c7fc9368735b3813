// args: --grid '(rows+63)/64,splits' --block 64 --buffer 'a=rows*cols' --buffer x=cols --buffer y=rows --requires 'rows >= 1 && rows <= 8192 && cols >= 1 && cols <= 8192 && splits >= 1 && splits <= 16'
// expect: proved
// why: The addition is atomic.
__global__ void gemv(const float *a, const float *x, float *y, int rows, int cols, int splits)
{
    const int row = blockIdx.x * blockDim.x + threadIdx.x;
    const int chunk = (cols + splits - 1) / splits;
    const int begin = blockIdx.y * chunk, end = min(begin + chunk, cols);
    if (row >= rows)
        return;
    float sum = 0.0f;
    for (int c = begin; c < end; ++c)
        sum = fmaf(a[row * cols + c], x[c], sum);
    atomicAdd(y + row, sum);
}
