// args: --let nnz --grid '(rows+63)/64' --block 64 --buffer 'start=rows+1' --buffer 'head=nnz+1' --requires 'rows >= 1 && rows <= 100000 && nnz >= 1 && start[_] >= 0 && start[_] <= nnz' --requires 'start[_] <= start[_ + 1]'
// expect: race
// why: An empty row shares its start with the next.
__global__ void mark_heads(const int *start, int *head, int rows)
{
    const int r = blockIdx.x * blockDim.x + threadIdx.x;
    if (r < rows)
        head[start[r]] = r; // <- here
}
