// args: --global 1 --local 1 --buffer out=10 --requires 'last - first < 10'
// expect: bounds
// why: The fact's difference may be negative, and the kernel's wraps.
__kernel void mark(__global int *out, uint first, uint last)
{
    out[last - first] = 1; // <- here
}
