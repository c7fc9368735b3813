// args: --grid 4 --block 64 --buffer key=256 --buffer fill=8 --buffer 'out=8*cap' --requires 'fill[_] == 0 && cap >= 1 && cap <= 256'
// expect: proved
// why: Entries past the capacity are dropped.
__global__ void bucket(const unsigned *key, unsigned *fill, int *out, unsigned cap)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const unsigned b = key[i] % 7, at = atomicAdd(fill + b, 1);
    if (at < cap)
        out[b * cap + at] = i;
}
