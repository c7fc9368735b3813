// args: --grid '(n+127)/128,rows' --block 128 --let rows --buffer 'in=rows*n' --buffer 'out=rows*n' --requires 'rows >= 1 && rows <= 1024 && n >= 1 && n <= 65536 && shift > -n && shift < n'
// expect: bounds
// why: A negative sum has a negative remainder.
__global__ void roll(const float *in, float *out, int n, int shift)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[blockIdx.y * n + (i + shift) % n] = in[blockIdx.y * n + i]; // <- here
}
