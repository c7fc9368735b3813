// args: --global p.cols,p.rows --buffer 'out=p.rows*p.pitch+p.cols' --requires 'p.rows >= 1 && p.rows <= 4096 && p.cols >= 1 && p.cols <= 4096 && p.pitch >= p.cols && p.pitch <= 8192'
// expect: proved
// why: The pitch is at least the width.
typedef struct { char tag; int rows, cols; long pitch; } Shape;
__kernel void fill(__global float *out, Shape p)
{
    out[get_global_id(1) * p.pitch + get_global_id(0)] = p.tag;
}
