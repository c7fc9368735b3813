// args: --grid 1 --block 64 --buffer out=64
// expect: proved
// why: Thread 63 leaves after the barrier.
__global__ void leave(int *out)
{
    __shared__ int s[64];
    s[threadIdx.x] = 1;
    __syncthreads();
    if (threadIdx.x == 63)
        return;
    __syncthreads();
    out[threadIdx.x] = s[threadIdx.x + 1];
}
