// args: --grid '(n+255)/256' --block 256 --buffer x=n --buffer total=1 --requires 'n >= 1 && n <= 1000000'
// expect: proved
// why: All lanes take part in the shuffles.
__device__ float warp_sum(float v)
{
    for (int d = warpSize / 2; d > 0; d /= 2)
        v += __shfl_down_sync(0xffffffffu, v, d);
    return v;
}

__global__ void sum(const float *x, float *total, int n)
{
    __shared__ float part[8];
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const float v = warp_sum(i < n ? x[i] : 0.0f);
    if (threadIdx.x % warpSize == 0)
        part[threadIdx.x / warpSize] = v;
    __syncthreads();
    if (threadIdx.x < 8)
        atomicAdd(total, part[threadIdx.x]);
}
