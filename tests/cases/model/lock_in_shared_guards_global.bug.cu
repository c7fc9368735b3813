// args: --grid 2 --block 32 --buffer total=2
// expect: race
// why: A lock in shared memory does not exclude the threads of another block.
__global__ void add(int *total)
{
    __shared__ int lock;
    if (threadIdx.x == 0)
        lock = 0;
    __syncthreads();
    while (atomicCAS(&lock, 0, 1) != 0) {}
    __threadfence();
    total[0] += 1; // <- here
    __threadfence();
    atomicExch(&lock, 0);
}
