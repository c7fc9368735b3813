// args: --global 64 --local 64 --buffer in=128 --buffer out=64 --alias in=out
// expect: race
// why: Widening in place overwrites what other items have yet to read.
__kernel void to_float(__global const short *in, __global float *out)
{
    const size_t g = get_global_id(0);
    out[g] = in[g]; // <- here
}
