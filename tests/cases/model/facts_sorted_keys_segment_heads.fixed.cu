// args: --grid '(n+127)/128' --block 128 --buffer key=n --buffer first=cells --let cells --requires 'n >= 1 && n <= 100000 && cells >= 1 && key[_] < cells' --requires 'key[_] <= key[_ + 1]'
// expect: proved
// why: Sorted keys start one run for each cell.
__global__ void cell_starts(const unsigned *key, int *first, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && (i == 0 || key[i] != key[i - 1]))
        first[key[i]] = i;
}
