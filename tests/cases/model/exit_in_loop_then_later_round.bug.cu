// args: --grid 1 --block 64 --buffer out=64 --requires 'n >= 1 && n <= 1000'
// expect: race
// why: Thread 5 stores and exits in the last round, and thread 0 reads the cell after the loop.
__global__ void rounds(int *out, int n)
{
    __shared__ int s;
    for (int i = 0; i < n; i++) {
        if (threadIdx.x == 5 && i == n - 1)
            s = i; // <- here
        if (threadIdx.x == 5 && i == n - 1)
            return;
        __syncthreads();
    }
    if (threadIdx.x == 0)
        out[0] = s; // <- here
}
