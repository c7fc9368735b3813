// args: --global 64 --local 64 --buffer cell=1 --buffer out=64 --requires 'cell[0] == 0'
// expect: proved
// why: atomic_add returns a different one to each.
__kernel void draw(__global uint *cell, __global int *out)
{
    out[atomic_add(cell, 1u) & 63] = get_global_id(0);
}
