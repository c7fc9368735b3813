// args: --global 64 --local 64 --buffer out=64 --requires 's >= 0 && s <= 33'
// expect: race
// why: A shift count of 33 acts as 1, which maps two items to one cell.
__kernel void place(__global int *out, int s)
{
    uint g = get_global_id(0);
    out[g >> (s > 32 ? s : 32)] = g; // <- here
}
