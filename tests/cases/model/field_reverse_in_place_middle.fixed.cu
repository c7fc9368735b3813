// args: --grid '(n+255)/256' --block 256 --buffer 'x=batch*n' --requires 'n >= 1 && n <= 65536 && batch >= 1 && batch <= 1024'
// expect: proved
// why: Only the lower half swaps.
template <typename T> __device__ void exchange(T &a, T &b)
{
    const T t = a;
    a = b;
    b = t;
}

__global__ void reverse_rows(double *x, int n, int batch)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n / 2)
        for (int b = 0; b < batch; ++b, x += n)
            exchange(x[i], x[n - 1 - i]);
}
