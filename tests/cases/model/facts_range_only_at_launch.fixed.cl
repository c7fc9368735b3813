// args: --global 64 --local 64 --buffer at=64 --buffer in=100 --buffer out=64 --requires 'at[_] < 99'
// expect: proved
// why: The advanced index is at most 99.
__kernel void advance(__global uint *at, __global const int *in, __global int *out)
{
    const size_t g = get_global_id(0);
    at[g]++;
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[g] = in[at[g ^ 1]];
}
