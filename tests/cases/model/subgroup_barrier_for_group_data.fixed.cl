// args: -cl-std=CL2.0 --global 64 --local 64 --buffer out=64 --sub-group-size 16,32
// expect: proved
// why: Sub-groups of 16 or 32 hold both.
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
__kernel void swap(__global int *out)
{
    __local int s[64];
    int l = get_local_id(0);
    s[l] = l;
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    out[l] = s[l ^ 8];
}
