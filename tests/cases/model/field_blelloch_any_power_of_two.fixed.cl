// args: --groups 4 --local size --let size --buffer 'x=8*size' --buffer 'y=8*size' --buffer 's=2*size' --requires 'size >= 1 && size <= 512 && (size & (size - 1)) == 0'
// expect: proved
// why: A barrier follows the last step.
__kernel void scan(__global const uint *x, __global uint *y, __local uint *s)
{
    const uint l = get_local_id(0), n = 2 * get_local_size(0);
    x += n * get_group_id(0);
    s[2 * l] = x[2 * l];
    s[2 * l + 1] = x[2 * l + 1];
    uint step = 1;
    for (uint d = n >> 1; d > 0; d >>= 1, step <<= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (l < d)
            s[step * (2 * l + 2) - 1] += s[step * (2 * l + 1) - 1];
    }
    if (l == 0)
        s[n - 1] = 0;
    for (uint d = 1; d < n; d <<= 1) {
        step >>= 1;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (l < d) {
            const uint a = step * (2 * l + 1) - 1, b = a + step, t = s[a];
            s[a] = s[b];
            s[b] += t;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    y[n * get_group_id(0) + l] = s[l];
    y[n * get_group_id(0) + l + n / 2] = s[l + n / 2];
}
