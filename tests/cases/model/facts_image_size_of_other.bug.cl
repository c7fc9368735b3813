// args: --global '(w+7)/8*8,(h+7)/8*8' --local 8,8 --let w --let h --image src=w,h --image 'dst=w/2,h/2' --requires 'w >= 2 && w <= 8192 && h >= 2 && h <= 8192'
// expect: bounds
// why: The guard uses the size of the source.
__constant sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
__kernel void halve(__read_only image2d_t src, __write_only image2d_t dst)
{
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(src)))
        return;
    write_imagef(dst, p, read_imagef(src, edge, 2 * p) + read_imagef(src, edge, 2 * p + 1)); // <- here
}
