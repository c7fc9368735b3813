// args: --global 'c0+c1,rows' --let rows --buffer 'a=rows*c0' --buffer 'b=rows*c1' --buffer 'out=rows*(c0+c1)' --requires 'rows >= 1 && rows <= 4096 && c0 >= 0 && c0 <= 4096 && c1 >= 1 && c1 <= 4096'
// expect: bounds
// why: The column is not rebased for the second input.
__kernel void concat(__global const float *a, __global const float *b, __global float *out, int c0, int c1)
{
    const int col = get_global_id(0), row = get_global_id(1);
    __global const float *from = col < c0 ? a + row * c0 + col : b + row * c1 + col;
    out[row * (c0 + c1) + col] = *from; // <- here
}
