// args: --global 128 --local 64 --buffer flag=1 --allow same-value-writes
// expect: proved
// why: All items store one value.
__kernel void mark(__global int *flag)
{
    __local int v;
    if (get_local_id(0) == 0)
        v = get_num_groups(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    *flag = v;
}
