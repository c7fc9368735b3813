// args: -cl-std=CL2.0 --global 64 --local 64 --buffer out=64 --sub-group-size 8,16
// expect: race
// why: With sub-groups of 8, items 8 apart are not ordered.
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
__kernel void swap(__global int *out)
{
    __local int s[64];
    int l = get_local_id(0);
    s[l] = l; // <- here
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    out[l] = s[l ^ 8]; // <- here
}
