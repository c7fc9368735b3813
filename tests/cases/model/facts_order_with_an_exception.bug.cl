// args: --global 4 --local 4 --buffer start=5 --buffer out=10 --requires 'start[_] <= 10' --requires '_ == 1 || start[_] <= start[_ + 1]'
// expect: race
// why: One step may fall, so later rows can overlap earlier ones.
__kernel void paint(__global const uint *start, __global int *out)
{
    const size_t g = get_global_id(0);
    for (uint i = start[g]; i < start[g + 1]; i++)
        out[i] = g; // <- here
}
