// args: --global n --buffer text=n --buffer counts=256 --requires 'n >= 1'
// expect: proved
// why: The byte is taken as unsigned.
__kernel void letters(__global const char *text, __global uint *counts, int n)
{
    atomic_inc(&counts[(uchar)text[get_global_id(0)]]);
}
