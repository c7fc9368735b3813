// args: --grid 8 --block threads --let threads --buffer 'x=8*threads' --buffer out=8 --shared-bytes '4*((threads+31)/32)' --requires 'threads >= 1 && threads <= 1024'
// expect: proved
// why: The number of warps is rounded up.
__global__ void largest(const int *x, int *out)
{
    extern __shared__ int part[];
    const int warp = threadIdx.x / 32, warps = (blockDim.x + 31) / 32;
    if (threadIdx.x % 32 == 0)
        part[warp] = INT_MIN;
    __syncwarp();
    atomicMax(part + warp, x[blockIdx.x * blockDim.x + threadIdx.x]);
    __syncthreads();
    if (threadIdx.x == 0) {
        int best = part[0];
        for (int w = 1; w < warps; ++w)
            best = max(best, part[w]);
        out[blockIdx.x] = best;
    }
}
