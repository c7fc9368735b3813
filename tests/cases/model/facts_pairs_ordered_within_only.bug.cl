// args: --global 8 --local 8 --buffer range=16 --buffer out=100 --requires 'range[_] <= 100' --requires 'range[2 * _] <= range[2 * _ + 1]'
// expect: race
// why: Each range is well formed, but two may overlap.
__kernel void paint(__global const uint *range, __global int *out)
{
    const size_t g = get_global_id(0);
    for (uint i = range[2 * g]; i < range[2 * g + 1]; i++)
        out[i] = g; // <- here
}
