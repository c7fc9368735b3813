// args: --global 64 --local 64 --buffer to=64 --buffer out=64 --distinct to --requires 'to[_] < 64'
// expect: proved
// why: The change keeps them distinct.
__kernel void scatter(__global uint *to, __global int *out)
{
    const size_t g = get_global_id(0);
    to[g] ^= 1;
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[to[63 - g]] = g;
}
