// args: --global 8 --local 8 --buffer in=256 --buffer out=8
// expect: proved
// why: The store goes to the lowest byte.
__kernel void patch(__global const int *in, __global int *out)
{
    __local uint word[8];
    size_t l = get_local_id(0);
    word[l] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    ((__local uchar *)word)[4 * l + 0] = 1;
    out[l] = in[word[l] & 255];
}
