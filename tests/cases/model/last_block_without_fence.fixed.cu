// args: --grid blocks --block 128 --let blocks --buffer x=n --buffer partial=blocks --buffer count=1 --buffer out=1 --requires 'blocks >= 1 && blocks <= 1024 && n >= 1 && n <= 10000000 && count[0] == 0'
// expect: proved
// why: The fence publishes it.
__device__ float block_sum(float v)
{
    __shared__ float s[128];
    __syncthreads();
    s[threadIdx.x] = v;
    for (int d = 64; d > 0; d >>= 1) {
        __syncthreads();
        if (threadIdx.x < d)
            s[threadIdx.x] += s[threadIdx.x + d];
    }
    __syncthreads();
    return s[0];
}

__global__ void total(const float *x, volatile float *partial, unsigned *count, float *out, int n)
{
    __shared__ bool last;
    float sum = 0.0f;
    for (int i = blockIdx.x * 128 + threadIdx.x; i < n; i += gridDim.x * 128)
        sum += x[i];
    sum = block_sum(sum);
    if (threadIdx.x == 0) {
        partial[blockIdx.x] = sum;
        __threadfence();
        last = atomicInc(count, gridDim.x - 1) == gridDim.x - 1;
    }
    __syncthreads();
    if (last) {
        sum = 0.0f;
        for (int b = threadIdx.x; b < gridDim.x; b += 128)
            sum += partial[b];
        sum = block_sum(sum);
        if (threadIdx.x == 0)
            *out = sum;
    }
}
