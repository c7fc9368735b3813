// args: --global items --let items --buffer x=n --requires 'items >= 1 && items <= 4096 && n >= 1 && n <= 10000000'
// expect: proved
// why: Each chunk ends at n at the latest.
__kernel void negate(__global float *x, uint n)
{
    const uint chunk = (n + get_global_size(0) - 1) / get_global_size(0);
    const uint begin = get_global_id(0) * chunk;
    const uint end = min(begin + chunk, n);
    for (uint i = begin; i < end; i++)
        x[i] = -x[i];
}
