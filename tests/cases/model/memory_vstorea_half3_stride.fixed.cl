// args: --global 16 --local 16 --buffer in=16 --buffer-bytes out=96
// expect: proved
// why: The packed form steps over three.
__kernel void pack(__global const float4 *in, __global half *out)
{
    size_t g = get_global_id(0);
    vstore_half3(in[g].xyz, g, out);
}
