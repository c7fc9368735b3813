// args: --global 64 --local 64 --buffer out=64 --requires 's >= 0 && s <= 0'
// expect: proved
// why: A count of 32 acts as 0.
__kernel void place(__global int *out, int s)
{
    uint g = get_global_id(0);
    out[g >> (s > 32 ? s : 32)] = g;
}
