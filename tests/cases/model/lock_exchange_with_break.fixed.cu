// args: --grid 4 --block 32 --buffer lock=1 --buffer best=2 --buffer in=128 --requires 'lock[0] == 0'
// expect: proved
// why: Value and position are stored under the lock.
__device__ void unlock(int *lock)
{
    __threadfence();
    atomicExch(lock, 0);
}
__global__ void arg_max(const int *in, int *lock, volatile int *best)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    for (;;) {
        if (atomicExch(lock, 1) == 0) {
            __threadfence();
            if (in[i] > best[0]) {
                best[0] = in[i];
                best[1] = i;
            }
            unlock(lock);
            break;
        }
    }
}
