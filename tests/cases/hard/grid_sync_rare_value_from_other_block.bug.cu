// args: --grid 2 --block 32 --buffer slot=2 --buffer out=64 --requires 'slot[_] == 0'
// expect: bounds
// why: For one value of mode, the other block stores 64 before the grid barrier.
#include <cooperative_groups.h>
__global__ void exchange(int *slot, int *out, int mode)
{
    if (threadIdx.x == 0 && mode == 12345)
        slot[blockIdx.x] = 64;
    cooperative_groups::this_grid().sync();
    out[slot[1 - blockIdx.x] + blockIdx.x * 32 + threadIdx.x] = 1; // <- here
}
