// args: -cl-std=CL2.0 --global 64 --local 64 --buffer out=64
// expect: proved
// why: A barrier does.
__kernel void swap(__global int *out)
{
    __local int s[64];
    int l = get_local_id(0);
    s[l] = l;
    int sum = work_group_reduce_add(l);
    work_group_barrier(CLK_LOCAL_MEM_FENCE);
    out[l] = s[l ^ 1] + sum;
}
