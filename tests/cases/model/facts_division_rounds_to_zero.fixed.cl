// args: --global 1 --local 1 --buffer 'out=n/4+2' --requires 'n >= -3 && n <= 100'
// expect: proved
// why: The size has room for it, also for negative n, since / rounds towards zero.
__kernel void mark(__global int *out, int n)
{
    out[(n + 3) / 4] = 1;
}
