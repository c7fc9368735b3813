// args: --global 8 --local 4 --buffer count=8 --buffer out=8
// expect: proved
// why: Without the rewind the two tickets differ.
__kernel void twice(__global uint *count, __global int *out)
{
    size_t g = get_global_id(0);
    uint a = atomic_inc(count + g);
    uint b = atomic_inc(count + g);
    out[a == b ? 8 : g] = 1;
}
