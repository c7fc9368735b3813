// args: -cl-std=CL2.0 --groups rows --local 128 --let rows --buffer 'x=rows*cols' --buffer out=rows --requires 'rows >= 1 && rows <= 4096 && cols >= 1 && cols <= 8192'
// expect: proved
// why: A group barrier does.
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
__kernel void norms(__global const float *x, __global float *out, int cols)
{
    __local float part[16];
    float sum = 0.0f;
    for (int c = get_local_id(0); c < cols; c += get_local_size(0))
        sum += pown(x[get_group_id(0) * cols + c], 2);
    sum = sub_group_reduce_add(sum);
    if (get_sub_group_local_id() == 0)
        part[get_sub_group_id()] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_sub_group_id() == 0) {
        sum = 0.0f;
        for (uint i = get_sub_group_local_id(); i < get_num_sub_groups(); i += get_sub_group_size())
            sum += part[i];
        sum = sub_group_reduce_add(sum);
        if (get_sub_group_local_id() == 0)
            out[get_group_id(0)] = sqrt(sum);
    }
}
