// args: --grid 4 --block 32 --buffer head=1 --buffer out=n --requires 'head[0] == 0 && n >= 1 && n <= 100000'
// expect: proved
// why: Each thread writes what it claimed.
__global__ void drain(int *head, int *out, int n)
{
    int first = atomicAdd(head, 2);
    for (int i = first; i < first + 2 && i < n; i++)
        out[i] = threadIdx.x;
}
