// args: --global w,h --buffer 'in=w*h' --buffer 'out=w*h' --requires 'w >= 3 && w <= 4096 && h >= 3 && h <= 4096'
// expect: proved
// why: The image is at least three wide.
int reflect(int i, int n) { return i < 0 ? -i : i >= n ? 2 * n - 2 - i : i; }

__kernel void box5(__global const uchar *in, __global uchar *out, int w, int h)
{
    const int x = get_global_id(0), y = get_global_id(1);
    int sum = 0;
    for (int dy = -2; dy <= 2; dy++)
        for (int dx = -2; dx <= 2; dx++)
            sum += in[reflect(y + dy, h) * w + reflect(x + dx, w)];
    out[y * w + x] = sum / 25;
}
