// args: --global 8 --local 8 --buffer to=8 --buffer out=17 --requires 'to[_] >= 2 * _ && to[_] <= 2 * _ + 1'
// expect: proved
// why: Each index has a range of its own.
__kernel void scatter(__global const int *to, __global int *out)
{
    out[to[get_global_id(0)]] = get_global_id(0);
}
