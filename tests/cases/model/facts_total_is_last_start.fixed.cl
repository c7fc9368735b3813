// args: --let rows --global rows --buffer 'start=rows+1' --buffer 'val=start[rows]' --buffer out=rows --requires 'rows >= 1 && rows <= 10000 && start[0] == 0' --requires 'start[_] <= start[_ + 1]'
// expect: proved
// why: Ordered starts keep each row below the last start.
__kernel void row_sums(__global const int *start, __global const float *val, __global float *out)
{
    const int r = get_global_id(0);
    float sum = 0.0f;
    for (int j = start[r]; j < start[r + 1]; j++)
        sum += val[j];
    out[r] = sum;
}
