// args: --grid 1 --block 32 --buffer out=32
// expect: proved
// why: The read stays in its half.
__global__ void halves(int *out)
{
    __shared__ int s[32];
    unsigned t = threadIdx.x;
    s[t] = t;
    __syncwarp(t < 16 ? 0x0000ffffu : 0xffff0000u);
    out[t] = s[t ^ 8];
}
