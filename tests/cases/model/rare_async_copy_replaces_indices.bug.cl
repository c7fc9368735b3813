// args: --global 8 --local 8 --buffer src=8 --buffer in=8 --buffer out=8 --requires 'src[_] == 8'
// expect: bounds
// why: In one mode the copy replaces the indices.
__kernel void replace(__global const uint *src, __global const int *in, __global int *out, int mode)
{
    __local uint at[8];
    const uint l = get_local_id(0);
    at[l] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (mode == 12345) {
        event_t e = async_work_group_copy(at, src, 8, 0);
        wait_group_events(1, &e);
    }
    out[l] = in[at[7 - l]]; // <- here
}
