// args: --global 64 --local 64 --buffer in=64 --buffer out=64
// expect: bounds
// why: A signed saturating difference still goes below zero.
__kernel void left(__global const int *in, __global int *out)
{
    int g = get_global_id(0), one = 1;
    out[g] = in[sub_sat(g, one)]; // <- here
}
