// args: --global 64 --local 64 --buffer in=64 --buffer bins=16
// expect: bounds
// why: A NaN fails both rejections, and its conversion is undefined.
__kernel void histogram(__global const float *in, __global int *bins)
{
    float x = in[get_global_id(0)];
    if (x < 0.0f || x >= 16.0f)
        return;
    atomic_inc(bins + (int)x); // <- here
}
