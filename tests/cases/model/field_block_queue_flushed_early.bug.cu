// args: --grid '(n+127)/128' --block 128 --buffer in=n --buffer 'out=(n+127)/128*128' --buffer 'sizes=(n+127)/128' --requires 'n >= 1 && n <= 1000000'
// expect: race
// why: The queue is copied out while other threads may still append.
__global__ void filter(const int *in, int *out, int *sizes, int n)
{
    __shared__ int queue[128], size;
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (threadIdx.x == 0)
        size = 0;
    __syncthreads();
    if (i < n && in[i] % 3 == 0)
        queue[atomicAdd(&size, 1)] = i; // <- here
    if (threadIdx.x < size) // <- here
        out[blockIdx.x * 128 + threadIdx.x] = queue[threadIdx.x]; // <- here
    if (threadIdx.x == 0)
        sizes[blockIdx.x] = size; // <- here
}
