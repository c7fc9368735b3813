// args: --buffer out=64
// expect: proved
// why: The flag's size suffices.
// gridproof: global(64) buffer(out, 1)
__kernel void fill(__global int *out)
{
    out[get_global_id(0)] = 1;
}
