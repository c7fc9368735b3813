// args: --global 16 --local 16 --buffer in=16 --buffer bins=16
// expect: proved
// why: The mean is rounded down.
__kernel void middle(__global const uint *in, __global int *bins)
{
    atomic_inc(bins + hadd(in[get_global_id(0)] & 15, 16u));
}
