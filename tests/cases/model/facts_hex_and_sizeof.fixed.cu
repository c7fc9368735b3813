// args: --grid 1 --block 32 --buffer-bytes 'out=0x20*sizeof(float2)' --arg 'step=1u<<1'
// expect: proved
// why: The size is that of 32 pairs.
__global__ void fill(float *out, int step)
{
    out[threadIdx.x * step + 1] = 0.0f;
}
