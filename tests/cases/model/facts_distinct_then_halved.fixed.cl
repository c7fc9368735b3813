// args: --global 256 --local 64 --buffer to=256 --buffer out=1024 --distinct to --requires 'to[_] < 512'
// expect: proved
// why: Distinct values have distinct doubles.
__kernel void scatter(__global const uint *to, __global int *out)
{
    out[to[get_global_id(0)] * 2] = get_global_id(0);
}
