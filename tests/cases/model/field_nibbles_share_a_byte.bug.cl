// args: --global n --buffer x=n --buffer q=n/2 --requires 'n >= 2 && n <= 1000000 && n % 2 == 0'
// expect: race
// why: Two items pack their halves into one byte.
uchar level(float v) { return convert_uchar_sat_rte(v * 15.0f) & 15; }
__kernel void quantise(__global const float *x, __global uchar *q, int n)
{
    const int i = get_global_id(0);
    q[i / 2] |= level(x[i]) << (4 * (i & 1)); // <- here
}
