// args: --grid 64 --block 256 --buffer x=n --requires 'n >= 1 && n <= 2147467264'
// expect: proved
// why: The last step stays in range.
__global__ void clear(char *x, int n)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
        x[i] = 0;
}
