// args: --global n,n --buffer 'a=n*n' --requires 'n >= 2 && n <= 2048 && k >= 0 && k < n'
// expect: proved
// why: The pivot column is left for a later launch.
__kernel void eliminate(__global float *a, int n, int k)
{
    const int col = get_global_id(0), row = get_global_id(1);
    if (row <= k || col <= k)
        return;
    const float factor = a[row * n + k] / a[k * n + k];
    a[row * n + col] -= factor * a[k * n + col];
}
