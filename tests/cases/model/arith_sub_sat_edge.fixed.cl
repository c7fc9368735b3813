// args: --global 64 --local 64 --buffer in=64 --buffer out=64
// expect: proved
// why: The unsigned one stops at zero.
__kernel void left(__global const int *in, __global int *out)
{
    uint g = get_global_id(0), one = 1;
    out[g] = in[sub_sat(g, one)];
}
