// args: --global 64 --local 64 --buffer in=64 --buffer bins=256
// expect: bounds
// why: The conversion to a signed char saturates at -128.
__kernel void histogram(__global const float *in, __global int *bins)
{
    atomic_inc(&bins[convert_char_sat_rte(in[get_global_id(0)] * 255.0f)]); // <- here
}
