// args: --global 8 --local 8 --buffer range=16 --buffer out=100 --requires 'range[_] <= 100' --requires 'range[_] <= range[_ + 1]'
// expect: proved
// why: All ends are in order.
__kernel void paint(__global const uint *range, __global int *out)
{
    const size_t g = get_global_id(0);
    for (uint i = range[2 * g]; i < range[2 * g + 1]; i++)
        out[i] = g;
}
