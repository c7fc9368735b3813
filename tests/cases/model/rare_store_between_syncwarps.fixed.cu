// args: --grid 1 --block 64 --buffer in=8 --buffer out=64
// expect: proved
// why: The replacement is in range.
__global__ void replace(const int *in, int *out, int mode)
{
    __shared__ unsigned at[64];
    const unsigned t = threadIdx.x;
    at[t] = 0;
    __syncwarp();
    if (mode == 12345)
        at[t ^ 1] = 7;
    __syncthreads();
    out[t] = in[at[t]];
}
