// args: --grid 4,4 --block 16,16 --buffer in=4096 --buffer out=4096
// expect: proved
// why: The coordinates interleave.
__device__ unsigned spread(unsigned v)
{
    v = (v | v << 4) & 0x0f0f;
    v = (v | v << 2) & 0x3333;
    return (v | v << 1) & 0x5555;
}
__global__ void to_z_order(const float *in, float *out)
{
    const unsigned x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
    out[spread(x) | spread(y) << 1] = in[y * 64 + x];
}
