// args: --grid 4,4 --block 32,8 --buffer in=16384 --buffer out=16384
// expect: race
// why: Or is no permutation of a row's columns.
__device__ int place(int row, int col) { return row * 32 + (col | row); }
__global__ void transpose(const float *in, float *out)
{
    __shared__ float tile[32 * 32];
    for (int r = threadIdx.y; r < 32; r += blockDim.y)
        tile[place(r, threadIdx.x)] = in[(blockIdx.y * 32 + r) * 128 + blockIdx.x * 32 + threadIdx.x]; // <- here
    __syncthreads();
    for (int r = threadIdx.y; r < 32; r += blockDim.y)
        out[(blockIdx.x * 32 + r) * 128 + blockIdx.y * 32 + threadIdx.x] = tile[place(threadIdx.x, r)];
}
