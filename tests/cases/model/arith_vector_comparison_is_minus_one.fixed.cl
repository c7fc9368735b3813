// args: --global 16 --local 16 --buffer in=16 --buffer bins=2
// expect: proved
// why: The sign is turned.
__kernel void signs(__global const int4 *in, __global int *bins)
{
    int4 positive = in[get_global_id(0)] > 0;
    atomic_inc(bins + (-positive.z));
}
