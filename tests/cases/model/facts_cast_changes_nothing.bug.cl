// args: --global 1 --local 1 --buffer out=100 --requires '(uint)i < 100'
// expect: bounds
// why: A cast in a fact does not wrap, so i may be negative.
__kernel void mark(__global int *out, int i)
{
    out[i] = 1; // <- here
}
