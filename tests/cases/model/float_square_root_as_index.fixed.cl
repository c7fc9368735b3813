// args: --global 99 --buffer rings=10
// expect: proved
// why: The root of 98 is below 10.
__kernel void count(__global int *rings)
{
    atomic_inc(rings + (int)sqrt((float)get_global_id(0)));
}
