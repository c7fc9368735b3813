// args: --grid 1 --block 64 --buffer out=64 --requires 'n >= 1 && n <= 1000'
// expect: proved
// why: Thread 5 passes a barrier before it exits.
__global__ void rounds(int *out, int n)
{
    __shared__ int s;
    for (int i = 0; i < n; i++) {
        if (threadIdx.x == 5 && i == n - 1)
            s = i;
        __syncthreads();
        if (threadIdx.x == 5 && i == n - 1)
            return;
        __syncthreads();
    }
    if (threadIdx.x == 0)
        out[0] = s;
}
