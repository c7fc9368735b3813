// args: --global 64 --local 64 --buffer out=64 --requires 'n >= 0 && n <= 1000'
// expect: race
// why: The second barrier is skipped after round 700.
__kernel void rounds(__global int *out, int n)
{
    __local int s[64];
    int l = get_local_id(0), sum = 0;
    for (int i = 0; i < n; i++) {
        s[l] = i; // <- here
        barrier(CLK_LOCAL_MEM_FENCE);
        sum += s[l ^ 1]; // <- here
        if (i != 700)
            barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[l] = sum;
}
