// args: --global n --buffer text=n --buffer counts=256 --requires 'n >= 1'
// expect: bounds
// why: Bytes above 127 are negative as char.
__kernel void letters(__global const char *text, __global uint *counts, int n)
{
    atomic_inc(&counts[text[get_global_id(0)]]); // <- here
}
