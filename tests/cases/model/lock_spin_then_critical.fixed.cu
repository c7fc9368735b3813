// args: --grid 8 --block 32 --buffer lock=1 --buffer total=1 --buffer seen=8 --requires 'lock[0] == 0'
// expect: proved
// why: Each block has its own cell, and the total is updated under the lock.
__global__ void add(int *lock, int *total, int *seen)
{
    if (threadIdx.x != 0)
        return;
    while (atomicCAS(lock, 0, 1) != 0) {}
    __threadfence();
    *total += 1;
    __threadfence();
    atomicExch(lock, 0);
    seen[blockIdx.x] = blockIdx.x;
}
