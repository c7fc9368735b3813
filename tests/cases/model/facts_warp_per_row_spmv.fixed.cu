// args: --let nnz --let cols --grid '(rows+3)/4' --block 128 --buffer 'start=rows+1' --buffer col=nnz --buffer val=nnz --buffer x=cols --buffer y=rows --requires 'rows >= 1 && rows <= 100000 && nnz >= 1 && nnz <= 100000000 && cols >= 1' --requires 'start[_] >= 0 && start[_] <= nnz' --requires 'col[_] >= 0 && col[_] < cols'
// expect: proved
// why: The columns are numbered from 0.
__global__ void spmv(const int *start, const int *col, const float *val, const float *x, float *y, int rows)
{
    const int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
    if (row >= rows)
        return;
    float sum = 0.0f;
    for (int j = start[row] + lane; j < start[row + 1]; j += 32)
        sum += val[j] * x[col[j]];
    for (int d = 16; d > 0; d /= 2)
        sum += __shfl_down_sync(0xffffffffu, sum, d);
    if (lane == 0)
        y[row] = sum;
}
