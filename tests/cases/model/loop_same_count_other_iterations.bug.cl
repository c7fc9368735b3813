// args: --global 64 --local 64 --buffer out=64
// expect: divergence
// why: Each item passes the barrier once, but not in the same iteration.
__kernel void staggered(__global int *out)
{
    for (int i = 0; i < 2; i++)
        if (i == (get_local_id(0) & 1)) // <- here
            barrier(CLK_LOCAL_MEM_FENCE); // <- here
    out[get_global_id(0)] = 1;
}
