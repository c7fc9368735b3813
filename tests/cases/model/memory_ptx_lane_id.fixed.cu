// args: --grid 1 --block 64 --buffer out=64
// expect: proved
// why: The warp's base is added.
__device__ unsigned lane_id()
{
    unsigned lane;
    asm("mov.u32 %0, %%laneid;" : "=r"(lane));
    return lane;
}
__global__ void lanes(int *out)
{
    out[lane_id() + (threadIdx.x & ~31u)] = threadIdx.x;
}
