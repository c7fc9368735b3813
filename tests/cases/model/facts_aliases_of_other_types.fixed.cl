// args: --global 64 --local 64 --buffer in=64 --buffer out=64 --alias in=out
// expect: proved
// why: Elements of one size stay in place.
__kernel void to_float(__global const int *in, __global float *out)
{
    const size_t g = get_global_id(0);
    out[g] = in[g];
}
