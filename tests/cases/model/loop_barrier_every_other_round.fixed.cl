// args: --global 64 --local 64 --buffer out=64 --requires 'n >= 0 && n <= 1000'
// expect: proved
// why: Every round has both barriers.
__kernel void rounds(__global int *out, int n)
{
    __local int s[64];
    int l = get_local_id(0), sum = 0;
    for (int i = 0; i < n; i++) {
        s[l] = i;
        barrier(CLK_LOCAL_MEM_FENCE);
        sum += s[l ^ 1];
        if (i != 1700)
            barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[l] = sum;
}
