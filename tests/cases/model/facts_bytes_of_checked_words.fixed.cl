// args: --global 16 --local 16 --buffer idx=16 --buffer out=256 --requires 'idx[_] < 1000'
// expect: proved
// why: The table has a cell for each byte.
__kernel void count(__global const uint *idx, __global int *out)
{
    atomic_inc(out + ((__global const uchar *)idx)[4 * get_global_id(0)]);
}
