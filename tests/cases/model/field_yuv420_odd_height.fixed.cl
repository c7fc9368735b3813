// args: --global '(w+1)/2,(h+1)/2' --buffer 'luma=pitch*h' --buffer 'chroma=pitch*((h+1)/2)' --buffer 'rgb=w*h' --requires 'w >= 2 && w <= 4096 && w % 2 == 0 && h >= 1 && h <= 4096 && pitch >= w && pitch <= 8192'
// expect: proved
// why: The second row is tested.
uchar4 colour(int y, int u, int v)
{
    return convert_uchar4_sat((int4)(y + (359 * v >> 8), y - (88 * u + 183 * v >> 8), y + (454 * u >> 8), 255));
}

__kernel void nv12_to_rgb(__global const uchar *luma, __global const uchar *chroma, __global uchar4 *rgb,
                          int w, int h, int pitch)
{
    const int x = 2 * get_global_id(0), y = 2 * get_global_id(1);
    const uchar2 uv = vload2(0, chroma + y / 2 * pitch + x);
    for (int dy = 0; dy < 2 && y + dy < h; dy++)
        for (int dx = 0; dx < 2; dx++)
            rgb[(y + dy) * w + x + dx] = colour(luma[(y + dy) * pitch + x + dx], uv.x - 128, uv.y - 128);
}
