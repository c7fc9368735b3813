// args: -cl-std=CL2.0 --global 16 --local 16 --image img=16,1 --buffer out=16
// expect: race
// why: The global fence does not order image accesses.
__kernel void swap(__read_write image2d_t img, __global float4 *out)
{
    int x = get_global_id(0);
    write_imagef(img, (int2)(x, 0), (float4)(x)); // <- here
    work_group_barrier(CLK_GLOBAL_MEM_FENCE);
    out[x] = read_imagef(img, (int2)(x ^ 1, 0)); // <- here
}
