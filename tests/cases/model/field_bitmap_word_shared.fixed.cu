// args: --grid '(n+255)/256' --block 256 --buffer x=n --buffer 'valid=(n+31)/32' --requires 'n >= 1 && n <= 10000000'
// expect: proved
// why: One lane stores the warp's ballot.
__global__ void mark_valid(const float *x, unsigned *valid, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const bool ok = i < n && !isnan(x[i]);
    const unsigned word = __ballot_sync(0xffffffffu, ok);
    if (i < n && i % 32 == 0)
        valid[i / 32] = word;
}
