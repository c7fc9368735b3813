// args: --requires 'n <= 64'
// expect: proved
// why: The comment and the flag together keep n within 1 to 64.
// gridproof: global(n) buffer(out, 64) requires(n >= 1)
__kernel void fill(__global int *out, int n)
{
    out[get_global_id(0)] = n;
}
