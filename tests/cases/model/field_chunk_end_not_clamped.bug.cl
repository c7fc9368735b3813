// args: --global items --let items --buffer x=n --requires 'items >= 1 && items <= 4096 && n >= 1 && n <= 10000000'
// expect: bounds
// why: The last chunks reach past the end.
__kernel void negate(__global float *x, uint n)
{
    const uint chunk = (n + get_global_size(0) - 1) / get_global_size(0);
    const uint begin = get_global_id(0) * chunk;
    const uint end = begin + chunk;
    for (uint i = begin; i < end; i++)
        x[i] = -x[i]; // <- here
}
