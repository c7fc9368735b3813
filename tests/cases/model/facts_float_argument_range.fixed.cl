// args: --global 64 --local 64 --buffer in=128 --buffer out=64 --requires 'scale >= 0.0f && scale <= 2.0f'
// expect: proved
// why: 63 times 2 is inside.
__kernel void stretch(__global const float *in, __global float *out, float scale)
{
    const int g = get_global_id(0);
    out[g] = in[(int)(g * scale)];
}
