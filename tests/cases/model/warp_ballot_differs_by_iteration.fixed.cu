// args: --grid 1 --block 32 --buffer in=64 --buffer out=32
// expect: proved
// why: The difference only selects a value.
__global__ void votes(const int *in, int *out)
{
    unsigned seen[2];
    for (int i = 0; i < 2; i++)
        seen[i] = __ballot_sync(0xffffffffu, in[i * 32 + threadIdx.x] > 0);
    out[threadIdx.x] = seen[0] != seen[1];
}
