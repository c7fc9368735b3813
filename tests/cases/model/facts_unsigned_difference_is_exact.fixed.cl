// args: --global 1 --local 1 --buffer out=10 --requires 'last - first < 10 && first <= last'
// expect: proved
// why: The ends are in order.
__kernel void mark(__global int *out, uint first, uint last)
{
    out[last - first] = 1;
}
