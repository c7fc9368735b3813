// args: --grid 1 --block 32 --buffer out=2 --requires 's <= 32'
// expect: bounds
// why: A shift by 32 is undefined in CUDA.
__global__ void top(int *out, unsigned s)
{
    if (s >= 31)
        atomicAdd(out + (0x80000000u >> s), 1); // <- here
}
