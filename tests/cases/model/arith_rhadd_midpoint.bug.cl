// args: --global 16 --local 16 --buffer in=16 --buffer bins=16
// expect: bounds
// why: The rounded-up mean of 15 and 16 is 16.
__kernel void middle(__global const uint *in, __global int *bins)
{
    atomic_inc(bins + rhadd(in[get_global_id(0)] & 15, 16u)); // <- here
}
