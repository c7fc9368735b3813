// args: --global 16 --local 16 --buffer end=17 --buffer out=100 --requires 'end[_] <= 99' --requires 'end[_] >= end[_ + 1]'
// expect: proved
// why: Falling ends give disjoint ranges.
__kernel void paint(__global const uint *end, __global int *out)
{
    const size_t g = get_global_id(0);
    for (uint i = end[g + 1]; i < end[g]; i++)
        out[i] = g;
}
