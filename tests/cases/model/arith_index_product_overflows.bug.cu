// args: --grid rows --block 256 --buffer 'm=rows*cols' --requires 'rows >= 1 && rows <= 65535 && cols >= 1 && cols <= 65535'
// expect: bounds
// why: row * cols overflows an int once the matrix has 2^31 elements.
__global__ void scale(float *m, int rows, int cols)
{
    int row = blockIdx.x;
    float *line = m + row * cols;
    for (int c = threadIdx.x; c < cols; c += blockDim.x)
        line[c] *= 2.0f; // <- here
}
