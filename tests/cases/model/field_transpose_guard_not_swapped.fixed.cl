// args: --global '(w+15)/16*16,(h+15)/16*16' --local 16,16 --buffer 'in=w*h' --buffer 'out=w*h' --requires 'w >= 1 && w <= 8192 && h >= 1 && h <= 8192'
// expect: proved
// why: The store's guard has the sizes swapped.
#define TILE 16
__kernel void transpose(__global const float *in, __global float *out, int w, int h)
{
    __local float tile[TILE][TILE + 1];
    const int lx = get_local_id(0), ly = get_local_id(1);
    int x = get_global_id(0), y = get_global_id(1);
    if (x < w && y < h)
        tile[ly][lx] = in[mad24(y, w, x)];
    barrier(CLK_LOCAL_MEM_FENCE);
    x = get_group_id(1) * TILE + lx;
    y = get_group_id(0) * TILE + ly;
    if (x < h && y < w)
        out[y * h + x] = tile[lx][ly];
}
