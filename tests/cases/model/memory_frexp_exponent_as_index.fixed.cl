// args: --global 32 --local 32 --buffer in=32 --buffer bins=32
// expect: proved
// why: The exponent is clamped.
__kernel void exponents(__global const float *in, __global int *bins)
{
    int e = 0;
    frexp(in[get_global_id(0)], &e);
    atomic_inc(bins + clamp(e - 1, 0, 31));
}
