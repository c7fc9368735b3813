// args: --global n --local 64 --buffer out=n --requires 'n <= 2147483648'
// expect: proved
// why: All IDs fit an int.
__kernel void clear(__global char *out, ulong n)
{
    const int g = get_global_id(0);
    out[g] = 0;
}
