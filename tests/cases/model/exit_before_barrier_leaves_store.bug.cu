// args: --grid 1 --block 64 --buffer out=64
// expect: race
// why: Thread 63 stores and exits, so the barrier does not order its store.
__global__ void leave(int *out)
{
    __shared__ int s[64];
    s[threadIdx.x] = 1; // <- here
    if (threadIdx.x == 63)
        return;
    __syncthreads();
    out[threadIdx.x] = s[threadIdx.x + 1]; // <- here
}
