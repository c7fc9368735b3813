// args: --global 8 --local 1 --buffer lock=1 --buffer total=1 --requires 'lock[0] == 0'
// expect: race
// why: The fences order local memory, and the total is global.
__kernel void add(volatile __global int *lock, __global int *total)
{
    while (atomic_cmpxchg(lock, 0, 1) != 0) {}
    mem_fence(CLK_LOCAL_MEM_FENCE);
    *total += 1; // <- here
    mem_fence(CLK_LOCAL_MEM_FENCE);
    atomic_xchg(lock, 0);
}
