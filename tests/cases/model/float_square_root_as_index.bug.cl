// args: --global 101 --buffer rings=10
// expect: bounds
// why: The root of 100 is 10.
__kernel void count(__global int *rings)
{
    atomic_inc(rings + (int)sqrt((float)get_global_id(0))); // <- here
}
