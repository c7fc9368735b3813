// args: --global n --buffer 'rgb=3*n' --buffer grey=n --requires 'n >= 1 && n <= 1000000'
// expect: proved
// why: Three bytes are loaded.
__kernel void to_grey(__global const uchar *rgb, __global uchar *grey, int n)
{
    size_t g = get_global_id(0);
    uchar3 p = vload3(g, rgb);
    grey[g] = (p.x + p.y + p.z) / 3;
}
