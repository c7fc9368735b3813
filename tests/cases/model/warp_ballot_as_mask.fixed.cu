// args: --grid '(n+63)/64' --block 64 --buffer x=n --buffer 'out=(n+63)/64*64' --requires 'n >= 1 && n <= 100000'
// expect: proved
// why: The mask names the lanes that enter.
__global__ void tail(const float *x, float *out, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const unsigned mask = __ballot_sync(0xffffffffu, i < n);
    float v = 0.0f;
    if (i < n)
        v = __shfl_sync(mask, x[i], 0);
    __syncthreads();
    out[i] = v;
}
