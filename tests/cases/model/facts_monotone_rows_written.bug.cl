// args: --let rows --let nnz --global rows --buffer 'start=rows+1' --buffer val=nnz --requires 'rows >= 1 && rows <= 100000 && nnz >= 1 && start[_] >= 0 && start[_] <= nnz'
// expect: race
// why: Without an order among the row starts, two rows can overlap.
__kernel void scale_rows(__global const int *start, __global float *val)
{
    const int r = get_global_id(0);
    for (int j = start[r]; j < start[r + 1]; j++)
        val[j] *= r; // <- here
}
