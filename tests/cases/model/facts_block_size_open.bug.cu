// args: --grid 1 --buffer out=1024
// expect: race
// why: A block may have more than one warp.
__global__ void rotate(int *out)
{
    __shared__ int s[1024];
    s[threadIdx.x] = threadIdx.x; // <- here
    __syncwarp();
    out[threadIdx.x] = s[(threadIdx.x + 1) % blockDim.x]; // <- here
}
