// args: --global 32 --local 32 --buffer in=32 --buffer bins=32
// expect: bounds
// why: frexp overwrites the exponent with a value that may be negative.
__kernel void exponents(__global const float *in, __global int *bins)
{
    int e = 0;
    frexp(in[get_global_id(0)], &e);
    atomic_inc(bins + e - 1); // <- here
}
