// args: --global 1 --local 1 --buffer out=100 --requires '(uint)i < 100 && i >= 0'
// expect: proved
// why: The lower bound is stated.
__kernel void mark(__global int *out, int i)
{
    out[i] = 1;
}
