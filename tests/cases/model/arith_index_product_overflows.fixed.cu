// args: --grid rows --block 256 --buffer 'm=rows*cols' --requires 'rows >= 1 && rows <= 65535 && cols >= 1 && cols <= 65535'
// expect: proved
// why: The product has 64 bits.
__global__ void scale(float *m, int rows, int cols)
{
    int row = blockIdx.x;
    float *line = m + (size_t)row * cols;
    for (int c = threadIdx.x; c < cols; c += blockDim.x)
        line[c] *= 2.0f;
}
