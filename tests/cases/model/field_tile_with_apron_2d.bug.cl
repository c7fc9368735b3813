// args: --global '(w+15)/16*16,(h+15)/16*16' --local 16,16 --buffer 'in=w*h' --buffer 'out=w*h' --requires 'w >= 1 && w <= 4096 && h >= 1 && h <= 4096'
// expect: race
// why: The loading loop steps by the group's width, so rows of items load the same cells.
#define SIDE 18
__kernel void sobel(__global const uchar *in, __global uchar *out, int w, int h)
{
    __local uchar tile[SIDE * SIDE];
    const int lx = get_local_id(0), ly = get_local_id(1);
    const int x0 = get_group_id(0) * 16 - 1, y0 = get_group_id(1) * 16 - 1;
    for (int i = ly * 16 + lx; i < SIDE * SIDE; i += 16)
        tile[i] = in[clamp(y0 + i / SIDE, 0, h - 1) * w + clamp(x0 + i % SIDE, 0, w - 1)]; // <- here
    barrier(CLK_LOCAL_MEM_FENCE);
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= w || y >= h)
        return;
    __local const uchar *p = tile + (ly + 1) * SIDE + lx + 1;
    out[y * w + x] = add_sat(abs_diff(p[-1], p[1]), abs_diff(p[-SIDE], p[SIDE]));
}
