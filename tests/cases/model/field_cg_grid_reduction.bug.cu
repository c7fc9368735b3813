// args: --grid blocks --block 64 --let blocks --buffer x=n --buffer partial=blocks --buffer out=1 --requires 'blocks >= 1 && blocks <= 128 && n >= 1 && n <= 1000000'
// expect: race
// why: A block barrier does not publish the other blocks' sums.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;
__global__ void total(const float *x, float *partial, float *out, int n)
{
    __shared__ float warps[2];
    cg::grid_group grid = cg::this_grid();
    cg::thread_block block = cg::this_thread_block();
    auto warp = cg::tiled_partition<32>(block);
    float sum = 0.0f;
    for (int i = grid.thread_rank(); i < n; i += grid.size())
        sum += x[i];
    sum = cg::reduce(warp, sum, cg::plus<float>());
    if (warp.thread_rank() == 0)
        warps[warp.meta_group_rank()] = sum;
    block.sync();
    if (block.thread_rank() == 0)
        partial[blockIdx.x] = warps[0] + warps[1]; // <- here
    cg::sync(block);
    if (grid.thread_rank() == 0)
        for (int b = 0; b < gridDim.x; ++b)
            *out += partial[b]; // <- here
}
