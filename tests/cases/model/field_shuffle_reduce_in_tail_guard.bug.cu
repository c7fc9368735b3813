// args: --grid '(n+255)/256' --block 256 --buffer x=n --buffer total=1 --requires 'n >= 1 && n <= 1000000'
// expect: divergence
// why: Lanes past the end wait at the barrier while the full mask names them.
__device__ float warp_sum(float v)
{
    for (int d = warpSize / 2; d > 0; d /= 2)
        v += __shfl_down_sync(0xffffffffu, v, d); // <- here
    return v;
}

__global__ void sum(const float *x, float *total, int n)
{
    __shared__ float part[8];
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const float v = i < n ? warp_sum(x[i]) : 0.0f;
    if (threadIdx.x % warpSize == 0)
        part[threadIdx.x / warpSize] = v;
    __syncthreads(); // <- here
    if (threadIdx.x < 8)
        atomicAdd(total, part[threadIdx.x]);
}
