// args: --global 8 --local 8 --buffer to=8 --buffer out=17 --requires 'to[_] >= 2 * _ && to[_] <= 2 * _ + 2'
// expect: race
// why: Neighbouring ranges share an end.
__kernel void scatter(__global const int *to, __global int *out)
{
    out[to[get_global_id(0)]] = get_global_id(0); // <- here
}
