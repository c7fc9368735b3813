// args: --groups 16 --local 64 --buffer x=1024 --buffer out=1024
// expect: proved
// why: The loop stops at the queue's length, which is at most 64.
__kernel void gather_hits(__global const int *x, __global int *out)
{
    __local int queue[64];
    __local uint length;
    const uint l = get_local_id(0);
    if (l == 0)
        length = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (x[get_global_id(0)] >= 0)
        queue[atomic_inc(&length)] = l;
    barrier(CLK_LOCAL_MEM_FENCE);
    int sum = 0;
    for (uint i = 0; i < length; i++)
        sum += queue[i];
    out[get_global_id(0)] = sum;
}
