// args: --global 64 --local 64 --buffer out=64 --requires 'rounds >= 0'
// expect: proved
// why: The counter is cleared after the loop.
__kernel void after_rounds(__global int *out, int rounds)
{
    __local uint next;
    if (get_local_id(0) == 0)
        next = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int r = 0; r < rounds; r++) {
        if (get_local_id(0) == 0)
            next += 1;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (get_local_id(0) == 0)
        next = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[atomic_inc(&next)] = 1;
}
