// args: --global 64 --local 64 --buffer out=64
// expect: proved
// why: All pass it in one iteration.
__kernel void staggered(__global int *out)
{
    for (int i = 0; i < 2; i++)
        if (i == (get_group_id(0) & 1))
            barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = 1;
}
