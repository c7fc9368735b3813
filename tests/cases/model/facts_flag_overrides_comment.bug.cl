// args: --buffer out=63
// expect: bounds
// why: The flag's size replaces the comment's.
// gridproof: global(64) buffer(out, 64)
__kernel void fill(__global int *out)
{
    out[get_global_id(0)] = 1; // <- here
}
