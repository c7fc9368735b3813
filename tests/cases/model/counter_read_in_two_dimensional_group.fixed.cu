// args: --grid 1 --block 4,4 --buffer in=17 --buffer out=16
// expect: proved
// why: The table has an entry for 16.
__global__ void count(const int *in, int *out)
{
    __shared__ unsigned total;
    const unsigned t = threadIdx.y * 4 + threadIdx.x;
    if (t == 0)
        total = 0;
    __syncthreads();
    atomicAdd(&total, 1);
    __syncthreads();
    out[t] = in[total];
}
