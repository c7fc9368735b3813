// args: --grid 16 --block 128 --buffer x=4096 --shared-bytes '(256 + 8)*sizeof(int)'
// expect: proved
// why: The array has the padding.
#define PADDED(i) ((i) + ((i) >> 5))
__global__ void reverse(int *x)
{
    extern __shared__ int s[];
    const int n = 2 * blockDim.x;
    x += blockIdx.x * n;
    for (int i = threadIdx.x; i < n; i += blockDim.x)
        s[PADDED(i)] = x[i];
    __syncthreads();
    for (int i = threadIdx.x; i < n; i += blockDim.x)
        x[i] = s[PADDED(n - 1 - i)];
}
