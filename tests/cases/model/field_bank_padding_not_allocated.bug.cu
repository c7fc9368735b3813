// args: --grid 16 --block 128 --buffer x=4096 --shared-bytes '(256)*sizeof(int)'
// expect: bounds
// why: The indices are padded against bank conflicts, and the array is not.
#define PADDED(i) ((i) + ((i) >> 5))
__global__ void reverse(int *x)
{
    extern __shared__ int s[];
    const int n = 2 * blockDim.x;
    x += blockIdx.x * n;
    for (int i = threadIdx.x; i < n; i += blockDim.x)
        s[PADDED(i)] = x[i]; // <- here
    __syncthreads();
    for (int i = threadIdx.x; i < n; i += blockDim.x)
        x[i] = s[PADDED(n - 1 - i)]; // <- here
}
