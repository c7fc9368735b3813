// args: --grid 1 --block 64 --buffer out=64
// expect: race
// why: The lane number repeats in each warp.
__device__ unsigned lane_id()
{
    unsigned lane;
    asm("mov.u32 %0, %%laneid;" : "=r"(lane));
    return lane;
}
__global__ void lanes(int *out)
{
    out[lane_id()] = threadIdx.x; // <- here
}
