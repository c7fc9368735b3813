// gridproof: global((width + 15) / 16 * 16, (height + 15) / 16 * 16) local(16, 16)
// gridproof: buffer(out, width * height) requires(width <= 8192 && height <= 8192)
__kernel void fill(__global int *out, int width, int height)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x < width && y < height)
        out[y * width + x] = x + y;
}
