// args: --global n --buffer 'rgb=3*n' --buffer grey=n --requires 'n >= 1 && n <= 1000000'
// expect: bounds
// why: Four bytes are loaded for each pixel of three.
__kernel void to_grey(__global const uchar *rgb, __global uchar *grey, int n)
{
    size_t g = get_global_id(0);
    uchar3 p = vload4(0, rgb + 3 * g).xyz; // <- here
    grey[g] = (p.x + p.y + p.z) / 3;
}
