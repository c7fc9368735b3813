// args: --global 64 --local 64 --buffer out=64 --requires 'n >= 1 && n <= 1000'
// expect: race
// why: The jump back skips the second barrier.
__kernel void again(__global int *out, int n)
{
    __local int s[64];
    int l = get_local_id(0), sum = 0;
top:
    s[l] = n; // <- here
    barrier(CLK_LOCAL_MEM_FENCE);
    sum += s[63 - l]; // <- here
    if (--n > 0)
        goto top;
    out[l] = sum;
}
