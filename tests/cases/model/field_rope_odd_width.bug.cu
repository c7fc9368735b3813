// args: --grid 'rows,(width+127)/128' --block 1,64 --let rows --buffer 'x=rows*width' --buffer pos=rows --requires 'rows >= 1 && rows <= 8192 && width >= 1 && width <= 1024'
// expect: bounds race
// why: With an odd width the last pair reaches into the next row.
__global__ void rope(float *x, const int *pos, int width, float base)
{
    const int col = 2 * (blockDim.y * blockIdx.y + threadIdx.y);
    if (col >= width)
        return;
    const int row = blockDim.x * blockIdx.x + threadIdx.x;
    const int i = row * width + col;
    float s, c;
    sincosf(pos[row] * powf(base, -col / (float)width), &s, &c);
    const float a = x[i], b = x[i + 1]; // <- here
    x[i] = a * c - b * s; // <- here
    x[i + 1] = a * s + b * c; // <- here
}
