// args: --global w,h --let h --buffer next=1 --buffer 'out=w' --requires 'w >= 1 && w <= 1000 && h >= 1 && h <= 1000 && next[0] == 0'
// expect: bounds
// why: Every row draws w tickets.
__kernel void draw(__global uint *next, __global int *out, uint w)
{
    if (get_global_id(0) < w)
        out[atomic_inc(next)] = 1; // <- here
}
