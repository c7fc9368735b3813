// args: --global 64 --local 64 --buffer cell=1 --buffer out=64 --requires 'cell[0] == 0'
// expect: race
// why: atomic_max returns the same value to several items.
__kernel void draw(__global uint *cell, __global int *out)
{
    out[atomic_max(cell, 1u) & 63] = get_global_id(0); // <- here
}
