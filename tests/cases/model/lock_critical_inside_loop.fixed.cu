// args: --grid 8 --block 32 --buffer lock=1 --buffer size=1 --buffer list=100 --requires 'lock[0] == 0 && size[0] == 0'
// expect: proved
// why: The append tests the capacity under the lock.
__global__ void append(int *lock, unsigned *size, int *list)
{
    bool done = false;
    while (!done) {
        if (atomicCAS(lock, 0, 1) == 0) {
            __threadfence();
            unsigned at = *size;
            if (at < 100) {
                list[at] = threadIdx.x;
                *size = at + 1;
            }
            __threadfence();
            atomicExch(lock, 0);
            done = true;
        }
    }
}
