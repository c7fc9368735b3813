// args: --global 64 --local 64 --buffer in=64 --buffer bins=32
// expect: bounds
// why: clz(0) is 32.
__kernel void magnitudes(__global const uint *in, __global int *bins)
{
    atomic_inc(bins + clz(in[get_global_id(0)])); // <- here
}
