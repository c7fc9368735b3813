// args: --grid 1 --block 32 --buffer out=32
// expect: race
// why: Lane 0 keeps its own value, which lane 1 gets too.
__global__ void shift(int *out)
{
    const unsigned at = __shfl_up_sync(0xffffffffu, threadIdx.x, 1);
    out[at] = threadIdx.x; // <- here
}
