// args: --grid 1 --block 32 --buffer in=16 --buffer out=32
// expect: bounds
// why: After the partial __syncwarp a lane finds its neighbour's 16 in its own cell.
__global__ void pass(const int *in, int *out)
{
    __shared__ unsigned s[32];
    unsigned t = threadIdx.x;
    s[t] = 0;
    __syncthreads();
    if (t < 16) {
        s[t] = 1;
        __syncwarp(0xffffu);
        s[t ^ 1] = 16;
        __syncwarp(0xffffu);
    }
    __syncthreads();
    out[t] = in[s[t]]; // <- here
}
