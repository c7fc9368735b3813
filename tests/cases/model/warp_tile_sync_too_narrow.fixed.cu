// args: --grid 1 --block 64 --buffer out=64
// expect: proved
// why: A tile of 16 holds both threads.
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void tiles(int *out)
{
    __shared__ int s[64];
    auto tile = cg::tiled_partition<16>(cg::this_thread_block());
    s[threadIdx.x] = threadIdx.x;
    tile.sync();
    out[threadIdx.x] = s[threadIdx.x ^ 8];
}
