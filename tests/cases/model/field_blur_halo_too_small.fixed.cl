// args: --global '(w+63)/64*64,h' --local 64,1 --buffer 'in=w*h' --buffer 'out=w*h' --buffer 'line=64+2*radius' --buffer 'weights=2*radius+1' --requires 'w >= 1 && w <= 8192 && h >= 1 && h <= 8192 && radius >= 0 && radius <= 100'
// expect: proved
// why: The line has room for both halos.
__kernel void blur_rows(__global const float *in, __global float *out, __constant float *weights,
                        __local float *line, int w, int h, int radius)
{
    const int lid = get_local_id(0), size = get_local_size(0);
    const int x = get_global_id(0), y = get_global_id(1);
    const int first = get_group_id(0) * size - radius;
    for (int i = lid; i < size + 2 * radius; i += size)
        line[i] = in[y * w + clamp(first + i, 0, w - 1)];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (x >= w)
        return;
    float sum = 0.0f;
    for (int i = -radius; i <= radius; i++)
        sum += weights[radius + i] * line[lid + radius + i];
    out[y * w + x] = sum;
}
