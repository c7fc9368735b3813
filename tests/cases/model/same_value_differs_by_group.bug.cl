// args: --global 128 --local 64 --buffer flag=1 --allow same-value-writes
// expect: race
// why: The value is uniform in a group, but the groups differ.
__kernel void mark(__global int *flag)
{
    __local int v;
    if (get_local_id(0) == 0)
        v = get_group_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    *flag = v; // <- here
}
