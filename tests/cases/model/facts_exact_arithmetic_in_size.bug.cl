// args: --global w,h --buffer 'out=w*h' --requires 'w >= 1 && h >= 1 && w * h <= 4294967295'
// expect: bounds
// why: The size is exact, but the kernel's int index wraps.
__kernel void clear(__global char *out, int w, int h)
{
    const int x = get_global_id(0), y = get_global_id(1);
    out[y * w + x] = 0; // <- here
}
