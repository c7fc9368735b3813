// args: --grid 64 --block 256 --buffer x=n --requires 'n >= 1 && n <= 2147483647'
// expect: bounds
// why: Near INT_MAX the step wraps to a negative index.
__global__ void clear(char *x, int n)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
        x[i] = 0; // <- here
}
