// args: --global 16 --local 16 --buffer idx=16 --buffer out=16 --requires 'idx[_] < 1000'
// expect: bounds
// why: The low byte of a value below 1000 reaches 255.
__kernel void count(__global const uint *idx, __global int *out)
{
    atomic_inc(out + ((__global const uchar *)idx)[4 * get_global_id(0)]); // <- here
}
