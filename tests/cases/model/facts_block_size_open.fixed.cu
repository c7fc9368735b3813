// args: --grid 1 --buffer out=1024 --requires 'blockDim.x <= 32'
// expect: proved
// why: The block is one warp at most.
__global__ void rotate(int *out)
{
    __shared__ int s[1024];
    s[threadIdx.x] = threadIdx.x;
    __syncwarp();
    out[threadIdx.x] = s[(threadIdx.x + 1) % blockDim.x];
}
