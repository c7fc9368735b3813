// args: --grid 4
// expect: bounds
// why: The bounds allow 512 threads.
__global__ void __launch_bounds__(512) stage()
{
    __shared__ int tile[256];
    tile[threadIdx.x] = 1; // <- here
}
