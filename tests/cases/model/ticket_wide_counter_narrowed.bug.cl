// args: --global 512 --local 64 --buffer next=1 --buffer out=512 --requires 'next[0] == 0'
// expect: race
// why: Tickets 256 apart have the same low byte.
__kernel void draw(__global uint *next, __global int *out)
{
    uchar t = atomic_inc(next);
    out[t] = get_global_id(0); // <- here
}
