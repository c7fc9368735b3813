// args: --global n --let n --buffer x=n --buffer total=1 --requires 'n >= 1 && n <= 1000000'
// expect: race
// why: The first read of the total is plain.
void add_float(volatile __global float *cell, float v)
{
    volatile __global uint *bits = (volatile __global uint *)cell;
    uint seen = *bits, expected; // <- here
    do {
        expected = seen;
        seen = atomic_cmpxchg(bits, expected, as_uint(as_float(expected) + v)); // <- here
    } while (seen != expected);
}
__kernel void sum(__global const float *x, __global float *total)
{
    add_float(total, x[get_global_id(0)]);
}
