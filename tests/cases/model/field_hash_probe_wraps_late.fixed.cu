// args: --grid '(n+127)/128' --block 128 --buffer keys=n --buffer table=capacity --requires 'n >= 1 && n <= 100000 && capacity >= 1 && capacity <= 1000000'
// expect: proved
// why: The probe wraps at the capacity.
__device__ unsigned mix(unsigned k)
{
    k ^= k >> 16;
    k *= 0x85ebca6bu;
    return k ^ k >> 13;
}

__global__ void insert(const unsigned *keys, unsigned *table, unsigned n, unsigned capacity)
{
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    unsigned slot = mix(keys[i]) % capacity;
    for (unsigned tries = 0; tries <= capacity; ++tries) {
        const unsigned old = atomicCAS(&table[slot], ~0u, keys[i]);
        if (old == ~0u || old == keys[i])
            return;
        if (++slot == capacity)
            slot = 0;
    }
}
