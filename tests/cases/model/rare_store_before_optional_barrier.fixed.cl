// args: --global 8 --local 8 --buffer in=8 --buffer out=8
// expect: proved
// why: The replacement is in range.
__kernel void replace(__global const int *in, __global int *out, int mode)
{
    __local uint at[8];
    const uint l = get_local_id(0);
    at[l] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (mode == 12345) {
        at[l ^ 1] = 7;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[l] = in[at[l]];
}
