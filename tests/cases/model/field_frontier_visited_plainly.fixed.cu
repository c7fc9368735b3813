// args: --let nodes --let edges --grid '(count+127)/128' --block 128 --buffer frontier=count --buffer 'start=nodes+1' --buffer to=edges --buffer level=nodes --requires 'count >= 1 && count <= nodes && nodes <= 100000 && edges >= 1 && frontier[_] < nodes && start[_] <= edges && to[_] < nodes'
// expect: proved
// why: The level is claimed atomically.
__global__ void expand(const unsigned *frontier, const unsigned *start, const unsigned *to, int *level, int count, int depth)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count)
        return;
    const unsigned node = frontier[i];
    for (unsigned e = start[node]; e < start[node + 1]; ++e)
        atomicCAS(level + to[e], -1, depth);
}
