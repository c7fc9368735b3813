// args: --global 128 --local 64 --buffer out=128
// expect: proved
// why: The group's base is added.
__kernel void draw(__global int *out)
{
    __local uint next;
    if (get_local_id(0) == 0)
        next = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[atomic_inc(&next) + 64 * get_group_id(0)] = get_global_id(0);
}
