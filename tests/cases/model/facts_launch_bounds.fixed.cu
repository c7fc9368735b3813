// args: --grid 4
// expect: proved
// why: The bounds allow 256 threads.
__global__ void __launch_bounds__(256) stage()
{
    __shared__ int tile[256];
    tile[threadIdx.x] = 1;
}
