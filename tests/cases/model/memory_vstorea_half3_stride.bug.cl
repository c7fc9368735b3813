// args: --global 16 --local 16 --buffer in=16 --buffer-bytes out=96
// expect: bounds
// why: The aligned form steps over four halves.
__kernel void pack(__global const float4 *in, __global half *out)
{
    size_t g = get_global_id(0);
    vstorea_half3(in[g].xyz, g, out); // <- here
}
