// args: --grid 1 --block 64 --buffer out=64
// expect: race
// why: A tile of 8 does not order threads 8 apart.
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void tiles(int *out)
{
    __shared__ int s[64];
    auto tile = cg::tiled_partition<8>(cg::this_thread_block());
    s[threadIdx.x] = threadIdx.x; // <- here
    tile.sync();
    out[threadIdx.x] = s[threadIdx.x ^ 8]; // <- here
}
