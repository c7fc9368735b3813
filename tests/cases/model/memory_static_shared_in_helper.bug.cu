// args: --grid 2 --block 64 --buffer out=128
// expect: race
// why: Both calls use the helper's one shared cell.
__device__ int from_first(int v)
{
    __shared__ int cell;
    if (threadIdx.x == 0)
        cell = v; // <- here
    __syncthreads();
    int r = cell; // <- here
    return r;
}
__global__ void twice(int *out)
{
    int g = blockIdx.x * 64 + threadIdx.x;
    out[g] = from_first(g) + from_first(2 * g);
}
