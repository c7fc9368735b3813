// args: --grid 1 --block 64 --buffer idx=64 --buffer in=100 --buffer out=64
// expect: bounds
// why: The assertion lets the index 100 through.
#include <assert.h>
__global__ void gather(const unsigned *idx, const float *in, float *out)
{
    unsigned i = idx[threadIdx.x];
    assert(i <= 100);
    out[threadIdx.x] = in[i]; // <- here
}
