// args: --requires 'n <= 65'
// expect: bounds
// why: The flag allows 65 items.
// gridproof: global(n) buffer(out, 64) requires(n >= 1)
__kernel void fill(__global int *out, int n)
{
    out[get_global_id(0)] = n; // <- here
}
