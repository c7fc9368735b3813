// args: --grid '(n+127)/128' --block 128 --buffer in=n --buffer out=n --requires 'n >= 1 && n <= 1000000'
// expect: proved
// why: The neighbour is clamped.
__global__ void difference(const float *__restrict__ in, float *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = __ldg(in + min(i + 1, n - 1)) - __ldg(in + i);
}
