// args: --grid '(rows+3)/4' --block 32,4 --buffer 'x=rows*cols' --buffer y=rows --requires 'rows >= 1 && rows <= 65536 && cols >= 1 && cols <= 4096'
// expect: race
// why: The steps of the warp's tree are not separated.
__global__ void row_sums(const float *x, float *y, int rows, int cols)
{
    __shared__ float part[4][32];
    const int row = blockIdx.x * 4 + threadIdx.y, lane = threadIdx.x;
    if (row >= rows)
        return;
    float *mine = part[threadIdx.y];
    float sum = 0.0f;
    for (int c = lane; c < cols; c += 32)
        sum += x[row * cols + c];
    mine[lane] = sum;
    __syncwarp();
    for (int d = 16; d > 0; d >>= 1) {
        if (lane < d)
            mine[lane] += mine[lane + d]; // <- here
    }
    if (lane == 0)
        y[row] = mine[0];
}
