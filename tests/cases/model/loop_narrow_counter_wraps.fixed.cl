// args: --global 2 --local 2 --buffer out=256 --requires 'n >= 0 && n <= 128'
// expect: proved
// why: Each item stays in its half.
__kernel void ring(__global int *out, int n)
{
    uchar at = get_global_id(0) * 128;
    for (int i = 0; i < n; i++)
        out[at++] = i;
}
