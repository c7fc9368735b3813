// args: --grid 1 --block 32 --buffer out=32
// expect: proved
// why: Both lanes are in the mask, and the __syncwarp lies between their stores.
__global__ void outside(int *out)
{
    if (threadIdx.x == 20) out[0] = 2;
    __syncwarp(0xffffffffu);
    if (threadIdx.x == 3) out[0] = 1;
}
