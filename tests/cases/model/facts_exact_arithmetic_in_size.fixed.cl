// args: --global w,h --buffer 'out=w*h' --requires 'w >= 1 && h >= 1 && w * h <= 2147483647'
// expect: proved
// why: The index fits an int.
__kernel void clear(__global char *out, int w, int h)
{
    const int x = get_global_id(0), y = get_global_id(1);
    out[y * w + x] = 0;
}
