// args: --global n --buffer in=n --buffer lut=256 --buffer out=n --requires 'n >= 1 && n <= 1000000'
// expect: proved
// why: The neighbour is limited to the last entry.
float lookup(__global const float *lut, float x)
{
    const float at = clamp(x, 0.0f, 1.0f) * 255.0f;
    const int i = (int)at;
    return mix(lut[i], lut[min(i + 1, 255)], at - i);
}

__kernel void tone_curve(__global const float *in, __global const float *lut, __global float *out, int n)
{
    out[get_global_id(0)] = lookup(lut, in[get_global_id(0)]);
}
