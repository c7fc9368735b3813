// args: --global 16 --local 16 --buffer in=16 --buffer bins=4096
// expect: proved
// why: The table has 4096 cells.
__kernel void pairs(__global const uchar2 *in, __global int *bins)
{
    uchar2 v = in[get_global_id(0)];
    atomic_inc(bins + upsample((uchar)(rotate(v.x, (uchar)4) & 15), v.y));
}
