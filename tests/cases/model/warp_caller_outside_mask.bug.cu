// args: --grid 1 --block 32 --buffer out=32
// expect: race divergence
// why: Lane 20 is not in the mask, so nothing orders its store and that of lane 3.
__global__ void outside(int *out)
{
    __syncwarp(0x0000ffffu); // <- here
    if (threadIdx.x == 20) out[0] = 2; // <- here
    if (threadIdx.x == 3) out[0] = 1; // <- here
}
