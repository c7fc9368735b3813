// args: --global rows --let rows --buffer 'x=rows*cols' --buffer names=cols --buffer out=rows --requires 'rows >= 1 && rows <= 4096 && cols >= 1 && cols <= 4096'
// expect: bounds
// why: If no value beats the start, the index stays -1.
__kernel void classify(__global const float *x, __global const int *names, __global int *out, int cols)
{
    const int row = get_global_id(0);
    int best = -1;
    float top = 0.0f;
    for (int c = 0; c < cols; c++) {
        const float v = x[row * cols + c];
        if (v > top) {
            top = v;
            best = c;
        }
    }
    out[row] = names[best]; // <- here
}
