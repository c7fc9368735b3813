// args: --grid 1 --block 32 --buffer in=32 --buffer out=32
// expect: proved
// why: An empty ballot is skipped.
__global__ void first_hit(const int *in, int *out)
{
    unsigned hits = __ballot_sync(0xffffffffu, in[threadIdx.x] > 1000);
    if (threadIdx.x == 0 && hits != 0)
        out[__ffs(hits) - 1] = 1;
}
