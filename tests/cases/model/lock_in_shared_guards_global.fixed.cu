// args: --grid 2 --block 32 --buffer total=2
// expect: proved
// why: Each block has its own total.
__global__ void add(int *total)
{
    __shared__ int lock;
    if (threadIdx.x == 0)
        lock = 0;
    __syncthreads();
    while (atomicCAS(&lock, 0, 1) != 0) {}
    __threadfence();
    total[blockIdx.x] += 1;
    __threadfence();
    atomicExch(&lock, 0);
}
