// args: --global 64 --local 64 --buffer out=64
// expect: proved
// why: The flags depend on the group.
__kernel void flags(__global int *out)
{
    barrier(get_group_id(0) < 32 ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE);
    out[get_global_id(0)] = 1;
}
