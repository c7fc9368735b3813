// args: --let cap --grid 8 --block 64 --buffer size=1 --buffer x=cap --requires 'cap >= 1 && cap <= 1000000 && size[0] <= cap + 1'
// expect: bounds
// why: The stored length may exceed the capacity by one.
__global__ void clear(const int *size, float *x)
{
    __shared__ int n;
    if (threadIdx.x == 0)
        n = *size;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        x[i] = 0.0f; // <- here
}
