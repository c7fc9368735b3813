// args: --global 64 --local 64 --buffer out=64 --requires 'n >= 0 && n <= 1000'
// expect: race
// why: After an odd number of rounds the result is in b, so the last store hits what a neighbour reads.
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
    out[l] = from[63 - l]; // <- here
    b[l] = 0; // <- here
}
