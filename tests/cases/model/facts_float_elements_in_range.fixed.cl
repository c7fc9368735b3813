// args: --global 16 --local 16 --buffer x=16 --buffer bins=8 --requires 'x[_] >= 0.0f && x[_] < 1.0f'
// expect: proved
// why: Values below 1 select bins 0 to 7.
__kernel void histogram(__global const float *x, __global int *bins)
{
    atomic_inc(bins + (int)(x[get_global_id(0)] * 8.0f));
}
