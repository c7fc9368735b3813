// args: --grid '(rows+3)/4' --block 128 --buffer length=rows --buffer 'x=256*rows' --buffer out=rows --requires 'rows >= 1 && rows <= 65536 && length[_] <= 256'
// expect: divergence
// why: Lanes make different numbers of trips over the shuffle.
__global__ void row_products(const unsigned *length, const float *x, float *out, int rows)
{
    const int row = blockIdx.x * 4 + threadIdx.x / 32, lane = threadIdx.x % 32;
    const unsigned n = row < rows ? length[row] : 0;
    float v = 1.0f;
    for (unsigned i = lane; i < n; i += 32) { // <- here
        v *= i < n ? x[256 * row + i] : 1.0f;
        v += __shfl_xor_sync(0xffffffffu, v, 1); // <- here
    }
    __syncthreads(); // <- here
    if (lane == 0 && row < rows)
        out[row] = v;
}
