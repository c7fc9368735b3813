// args: --groups ne1,ne2 --local 64,1 --let ne2 --buffer-bytes 'src=nb2*ne2' --buffer 'dst=ne0*ne1*ne2' --requires 'ne0 >= 1 && ne0 <= 4096 && ne1 >= 1 && ne1 <= 512 && ne2 >= 1 && ne2 <= 64 && nb1 >= 4*ne0 && nb1 <= 65536 && nb2 >= nb1*ne1 && nb2 <= 100000000'
// expect: bounds
// why: A pitch in bytes is added to a pointer to floats.
__kernel void make_contiguous(__global const char *src, __global float *dst, int ne0, int ne1, ulong nb1, ulong nb2)
{
    const int i1 = get_group_id(0), i2 = get_group_id(1);
    __global const float *row = (__global const float *)(src + i2 * nb2) + i1 * nb1;
    __global float *to = dst + (i2 * ne1 + i1) * ne0;
    for (int i0 = get_local_id(0); i0 < ne0; i0 += get_local_size(0))
        to[i0] = row[i0]; // <- here
}
