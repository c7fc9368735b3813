// args: --grid 2 --block 64 --buffer in=128 --buffer bins=64
// expect: proved
// why: The scale is 63.
__global__ void histogram(const float *in, int *bins)
{
    float x = __saturatef(in[blockIdx.x * blockDim.x + threadIdx.x]);
    atomicAdd(bins + __float2int_rd(x * 63.0f), 1);
}
