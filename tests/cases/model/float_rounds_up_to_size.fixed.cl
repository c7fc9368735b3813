// args: --global 64 --local 64 --buffer in=64 --buffer table=256 --buffer out=64
// expect: proved
// why: 24 bits convert exactly.
__kernel void pick(__global const uint *in, __global const float *table, __global float *out)
{
    size_t g = get_global_id(0);
    float u = (float)(in[g] >> 8) * 0x1p-24f;
    out[g] = table[(int)(u * 256.0f)];
}
