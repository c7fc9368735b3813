// args: --global 64 --local 64 --buffer out=64 --requires 'n >= 0 && n <= 1000'
// expect: proved
// why: The last store goes to the buffer that is not being read.
__kernel void smooth(__global int *out, int n)
{
    __local int a[64], b[64];
    __local int *from = a, *to = b;
    int l = get_local_id(0);
    from[l] = l;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 0; i < n; i++) {
        to[l] = from[l] + from[(l + 1) & 63];
        barrier(CLK_LOCAL_MEM_FENCE);
        __local int *t = from; from = to; to = t;
    }
    out[l] = from[63 - l];
    to[l] = 0;
}
