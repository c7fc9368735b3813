// args: --global 8,8,4 --image 'dst=8,8,4'
// expect: proved
// why: The image has four layers.
__kernel void clear(__write_only image2d_array_t dst)
{
    write_imagef(dst, (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0), (float4)(0));
}
