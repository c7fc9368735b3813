// args: --grid 1 --block 32 --buffer order=32 --buffer out=32 --distinct order --requires 'order[_] >= -1 && order[_] < 32'
// expect: bounds
// why: A signed byte may be -1.
__global__ void permute(const signed char *order, int *out)
{
    out[order[threadIdx.x]] = threadIdx.x; // <- here
}
