// args: --grid 1 --block 4,4 --buffer in=16 --buffer out=16
// expect: bounds
// why: All 16 threads add one.
__global__ void count(const int *in, int *out)
{
    __shared__ unsigned total;
    const unsigned t = threadIdx.y * 4 + threadIdx.x;
    if (t == 0)
        total = 0;
    __syncthreads();
    atomicAdd(&total, 1);
    __syncthreads();
    out[t] = in[total]; // <- here
}
