// args: --global n/2 --buffer x=n --buffer q=n/2 --requires 'n >= 2 && n <= 1000000 && n % 2 == 0'
// expect: proved
// why: One item packs both halves.
uchar level(float v) { return convert_uchar_sat_rte(v * 15.0f) & 15; }
__kernel void quantise(__global const float *x, __global uchar *q, int n)
{
    const int i = get_global_id(0);
    q[i] = level(x[2 * i]) | level(x[2 * i + 1]) << 4;
}
