// args: --global 32 --local 32 --buffer out=16
// expect: race
// why: Two items store the halves of one vector, and each store touches all of it.
__kernel void halves(__global float4 *out)
{
    size_t g = get_global_id(0);
    if (g & 1)
        out[g / 2].hi = 1.0f; // <- here
    else
        out[g / 2].lo = 2.0f; // <- here
}
