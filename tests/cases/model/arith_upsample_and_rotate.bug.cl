// args: --global 16 --local 16 --buffer in=16 --buffer bins=4095
// expect: bounds
// why: The joined value reaches 4095.
__kernel void pairs(__global const uchar2 *in, __global int *bins)
{
    uchar2 v = in[get_global_id(0)];
    atomic_inc(bins + upsample((uchar)(rotate(v.x, (uchar)4) & 15), v.y)); // <- here
}
