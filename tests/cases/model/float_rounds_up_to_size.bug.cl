// args: --global 64 --local 64 --buffer in=64 --buffer table=256 --buffer out=64
// expect: bounds
// why: The largest 32-bit values round to 2^32 as floats, so the index reaches 256.
__kernel void pick(__global const uint *in, __global const float *table, __global float *out)
{
    size_t g = get_global_id(0);
    float u = (float)in[g] * 0x1p-32f;
    out[g] = table[(int)(u * 256.0f)]; // <- here
}
