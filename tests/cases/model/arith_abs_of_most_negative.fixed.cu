// args: --grid 1 --block 32 --buffer key=32 --buffer table=10
// expect: proved
// why: The remainder is unsigned.
__global__ void count(const int *key, int *table)
{
    atomicAdd(&table[(unsigned)abs(key[threadIdx.x]) % 10], 1);
}
