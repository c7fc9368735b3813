// args: --global 8 --local 8 --buffer in=9 --buffer out=8
// expect: proved
// why: Adding 1 takes it to 8.
__kernel void count(__global const int *in, __global int *out)
{
    __local int total;
    if (get_local_id(0) == 0)
        total = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&total, 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_local_id(0)] = in[total];
}
