// args: --global 64 --local 64 --buffer at=64 --buffer in=100 --buffer out=64 --requires 'at[_] < 100'
// expect: bounds
// why: A neighbour advances the index to 100 before it is used.
__kernel void advance(__global uint *at, __global const int *in, __global int *out)
{
    const size_t g = get_global_id(0);
    at[g]++;
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[g] = in[at[g ^ 1]]; // <- here
}
