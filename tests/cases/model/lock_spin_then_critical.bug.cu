// args: --grid 8 --block 32 --buffer lock=1 --buffer total=1 --buffer seen=8 --requires 'lock[0] == 0'
// expect: race
// why: Every block writes seen[0] before it takes the lock, and no block writes it later.
__global__ void add(int *lock, int *total, int *seen)
{
    if (threadIdx.x != 0)
        return;
    while (atomicCAS(lock, 0, 1) != 0) {}
    __threadfence();
    *total += 1;
    __threadfence();
    atomicExch(lock, 0);
    seen[0] = blockIdx.x; // <- here
}
