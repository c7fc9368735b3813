// args: --grid '(rows+63)/64' --block 64 --buffer 'x=rows*cols' --buffer 'best=rows*k' --requires 'rows >= 1 && rows <= 4096 && cols >= 1 && cols <= 4096 && k >= 1 && k <= 17'
// expect: bounds
// why: The host allows a k of 17 for a list of 16.
__global__ void top_k(const float *x, float *best, int rows, int cols, int k)
{
    const int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows)
        return;
    float list[16];
    for (int j = 0; j < k; ++j)
        list[j] = -1e30f; // <- here
    for (int c = 0; c < cols; ++c) {
        const float v = x[row * cols + c];
        int j = k - 1;
        if (v <= list[j])
            continue;
        for (; j > 0 && list[j - 1] < v; --j)
            list[j] = list[j - 1];
        list[j] = v;
    }
    for (int j = 0; j < k; ++j)
        best[row * k + j] = list[j];
}
