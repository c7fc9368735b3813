// args: --global 64 --local 64 --buffer out=4096 --requires 'rounds >= 0 && rounds <= 50'
// expect: bounds
// why: From the second round on, the counter starts at 4090.
__kernel void rounds_of_tickets(__global int *out, int rounds)
{
    __local uint next;
    if (get_local_id(0) == 0)
        next = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int r = 0; r < rounds; r++) {
        out[atomic_inc(&next)] = r; // <- here
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        if (get_local_id(0) == 0)
            next = 4090;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
