// args: --grid 4 --block 32 --buffer head=1 --buffer out=n --requires 'head[0] == 0 && n >= 1 && n <= 100000'
// expect: bounds
// why: The ticket n is taken for a job.
__global__ void drain(unsigned *head, int *out, unsigned n)
{
    for (unsigned job = atomicAdd(head, 1); job <= n; job = atomicAdd(head, 1))
        out[job] = threadIdx.x; // <- here
}
