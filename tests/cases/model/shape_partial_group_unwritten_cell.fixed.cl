// args: -cl-std=CL2.0 --global 100 --local 64 --buffer in=64 --buffer out=100
// expect: proved
// why: The mirror uses the group's own size.
__kernel void mirror(__global const int *in, __global int *out)
{
    __local uint at[64];
    uint l = get_local_id(0);
    at[l] = l;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = in[at[get_local_size(0) - 1 - l]];
}
