// args: --grid 2 --block 32 --buffer slot=2 --buffer out=64 --requires 'slot[_] == 0'
// expect: bounds
// why: After the grid barrier a block reads the base that the other block stored, not the initial zero.
#include <cooperative_groups.h>
__global__ void exchange(int *slot, int *out)
{
    if (threadIdx.x == 0)
        slot[blockIdx.x] = 64;
    cooperative_groups::this_grid().sync();
    int base = slot[1 - blockIdx.x];
    out[base + blockIdx.x * 32 + threadIdx.x] = 1; // <- here
}
