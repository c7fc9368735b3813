// args: --global 16 --local 16 --buffer slot=16 --buffer out=8 --requires 'slot[_] == -1 || (slot[_] >= 0 && slot[_] < 8)'
// expect: bounds
// why: The mark -1 is used as a slot.
__kernel void count(__global const int *slot, __global int *out)
{
    const int s = slot[get_global_id(0)];
    if (s != 0)
        atomic_inc(out + s); // <- here
}
