// args: --global 1 --local 1 --buffer 'out=n/4+1' --requires 'n >= -3 && n <= 100'
// expect: bounds
// why: The rounded-up index passes the end.
__kernel void mark(__global int *out, int n)
{
    out[(n + 3) / 4] = 1; // <- here
}
