// args: -cl-std=CL2.0 --global 16 --local 16 --image img=16,1 --buffer out=16
// expect: proved
// why: The image fence does.
__kernel void swap(__read_write image2d_t img, __global float4 *out)
{
    int x = get_global_id(0);
    write_imagef(img, (int2)(x, 0), (float4)(x));
    work_group_barrier(CLK_IMAGE_MEM_FENCE);
    out[x] = read_imagef(img, (int2)(x ^ 1, 0));
}
