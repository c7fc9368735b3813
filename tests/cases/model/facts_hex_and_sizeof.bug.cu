// args: --grid 1 --block 32 --buffer-bytes 'out=0x20*sizeof(float)' --arg 'step=1u<<1'
// expect: bounds
// why: The size is that of 32 floats.
__global__ void fill(float *out, int step)
{
    out[threadIdx.x * step + 1] = 0.0f; // <- here
}
