// args: --grid 1 --block 16 --buffer 'out=17*len' --requires 'len >= 1 && len <= 1000'
// expect: proved
// why: Each fill covers its slice.
__global__ void clear(int *out, int len)
{
    memset(out + threadIdx.x * len, 0, len * sizeof(int));
}
