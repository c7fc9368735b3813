// args: --global 8 --local 8 --buffer in=256 --buffer out=8
// expect: bounds
// why: A store to the second byte makes the word 256.
__kernel void patch(__global const int *in, __global int *out)
{
    __local uint word[8];
    size_t l = get_local_id(0);
    word[l] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    ((__local uchar *)word)[4 * l + 1] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[l] = in[word[l]]; // <- here
}
