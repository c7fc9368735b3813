// args: --grid 2 --block 32 --buffer slot=2 --buffer in=8 --buffer out=64
// expect: bounds
// why: Between the grid barriers the other block replaces the value that this block stored.
#include <cooperative_groups.h>
__global__ void exchange(unsigned *slot, const int *in, int *out)
{
    auto grid = cooperative_groups::this_grid();
    if (threadIdx.x == 0)
        slot[blockIdx.x] = 1;
    grid.sync();
    if (threadIdx.x == 0)
        slot[1 - blockIdx.x] = 8;
    grid.sync();
    out[blockIdx.x * 32 + threadIdx.x] = in[slot[blockIdx.x]]; // <- here
}
