// args: --let nodes --let edges --grid '(count+127)/128' --block 128 --buffer frontier=count --buffer 'start=nodes+1' --buffer to=edges --buffer level=nodes --requires 'count >= 1 && count <= nodes && nodes <= 100000 && edges >= 1 && frontier[_] < nodes && start[_] <= edges && to[_] < nodes'
// expect: race
// why: Two threads test and set the level of a shared neighbour.
__global__ void expand(const unsigned *frontier, const unsigned *start, const unsigned *to, int *level, int count, int depth)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count)
        return;
    const unsigned node = frontier[i];
    for (unsigned e = start[node]; e < start[node + 1]; ++e)
        if (level[to[e]] < 0) level[to[e]] = depth; // <- here
}
