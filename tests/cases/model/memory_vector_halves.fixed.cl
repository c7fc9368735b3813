// args: --global 32 --local 32 --buffer out=16
// expect: proved
// why: Each item stores a vector of its own.
__kernel void halves(__global float4 *out)
{
    size_t g = get_global_id(0);
    if (g & 1)
        ((__global float2 *)out)[g] = 1.0f;
    else
        ((__global float2 *)out)[g] = 2.0f;
}
