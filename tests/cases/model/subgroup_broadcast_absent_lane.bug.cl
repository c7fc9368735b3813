// args: -cl-std=CL2.0 --global 20 --local 20 --buffer in=20 --buffer out=20 --sub-group-size 16
// expect: bounds
// why: The partial sub-group has no lane 15.
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
__kernel void last(__global const int *in, __global int *out)
{
    uint l = get_local_id(0);
    out[l] = in[sub_group_broadcast(l, 15)]; // <- here
}
