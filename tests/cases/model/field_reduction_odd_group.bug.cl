// args: --groups 8 --local size --let size --buffer 'x=8*size' --buffer s=size --buffer out=8 --requires 'size >= 1 && size <= 256'
// expect: race
// why: For an odd count the half is rounded down for the offset, so a cell that is being updated is read.
__kernel void largest(__global const float *x, __global float *out, __local float *s)
{
    const int l = get_local_id(0);
    s[l] = x[get_global_id(0)];
    for (int count = get_local_size(0); count > 1; count = (count + 1) / 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        const int upper = count / 2;
        if (l + upper < count)
            s[l] = fmax(s[l], s[l + upper]); // <- here
    }
    if (l == 0)
        out[get_group_id(0)] = s[0];
}
