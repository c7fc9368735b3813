// args: --groups 8 --local 64 --buffer 'keys=512*rounds' --buffer found=1 --requires 'rounds >= 1 && rounds <= 1000'
// expect: race divergence
// why: Each item polls the flag for itself, so some leave before the barrier.
__kernel void search(__global const uint *keys, __global int *found, uint wanted, int rounds)
{
    __local int stop;
    for (int r = 0; r < rounds; r++) {
        if (get_local_id(0) == 0)
            stop = atomic_or(found, 0);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (atomic_or(found, 0)) // <- here
            return;
        if (keys[512 * r + get_global_id(0)] == wanted)
            atomic_xchg(found, 1);
        barrier(CLK_LOCAL_MEM_FENCE); // <- here
    }
}
