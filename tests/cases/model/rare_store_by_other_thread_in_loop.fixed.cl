// args: --global 8 --local 8 --buffer in=8 --buffer out=8 --requires 'n >= 0 && n <= 100'
// expect: proved
// why: The stored value is in range.
__kernel void rounds(__global const int *in, __global int *out, int n, int mode)
{
    __local uint at[8];
    const uint l = get_local_id(0);
    at[l] = l;
    int sum = 0;
    for (int i = 0; i < n; i++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        sum += in[at[7 - l] & 7];
        barrier(CLK_LOCAL_MEM_FENCE);
        if (mode == 12345)
            at[l] = 8;
    }
    out[l] = sum;
}
