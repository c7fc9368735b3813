// args: --grid 1 --block 32 --buffer key=32 --buffer table=10
// expect: bounds
// why: The absolute value of INT_MIN is negative, and so is its remainder.
__global__ void count(const int *key, int *table)
{
    atomicAdd(&table[abs(key[threadIdx.x]) % 10], 1); // <- here
}
