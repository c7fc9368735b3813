// args: --grid 1 --block 32 --buffer out=2 --requires 's <= 31'
// expect: proved
// why: The count is below 32.
__global__ void top(int *out, unsigned s)
{
    if (s >= 31)
        atomicAdd(out + (0x80000000u >> s), 1);
}
