// args: --global 512 --local 64 --buffer next=1 --buffer out=512 --requires 'next[0] == 0'
// expect: proved
// why: The ticket keeps its bits.
__kernel void draw(__global uint *next, __global int *out)
{
    ushort t = atomic_inc(next);
    out[t] = get_global_id(0);
}
