// args: --global 16 --local 16 --buffer in=16 --buffer bins=8
// expect: bounds
// why: A vector select looks at the top bit, so a mask of 1 keeps the raw value.
__kernel void limit(__global const uint2 *in, __global int *bins)
{
    uint2 v = in[get_global_id(0)];
    uint2 safe = select(v, (uint2)(7), (v > 7u) & 1);
    atomic_inc(bins + safe.y); // <- here
}
