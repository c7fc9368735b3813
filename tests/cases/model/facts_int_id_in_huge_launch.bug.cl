// args: --global n --local 64 --buffer out=n --requires 'n <= 4294967296'
// expect: bounds
// why: An int cannot hold the upper half of the IDs.
__kernel void clear(__global char *out, ulong n)
{
    const int g = get_global_id(0);
    out[g] = 0; // <- here
}
