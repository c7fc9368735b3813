// args: --groups rows --local 128 --let rows --buffer 'x=rows*cols' --buffer 'y=rows*cols' --buffer scratch=128 --requires 'rows >= 1 && rows <= 4096 && cols >= 1 && cols <= 16384'
// expect: proved
// why: The helper waits until all have read the result.
float group_sum(float v, __local float *scratch)
{
    const uint lid = get_local_id(0);
    scratch[lid] = v;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint s = get_local_size(0) / 2; s > 0; s /= 2) {
        if (lid < s)
            scratch[lid] += scratch[lid + s];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    const float total = scratch[0];
    barrier(CLK_LOCAL_MEM_FENCE);
    return total;
}

__kernel void layer_norm(__global const float *x, __global float *y, __local float *scratch, int cols)
{
    x += get_group_id(0) * cols;
    y += get_group_id(0) * cols;
    float sum = 0.0f;
    for (int c = get_local_id(0); c < cols; c += get_local_size(0))
        sum += x[c];
    const float mean = group_sum(sum, scratch) / cols;
    sum = 0.0f;
    for (int c = get_local_id(0); c < cols; c += get_local_size(0)) {
        y[c] = x[c] - mean;
        sum += y[c] * y[c];
    }
    const float scale = rsqrt(group_sum(sum, scratch) / cols + 1e-5f);
    for (int c = get_local_id(0); c < cols; c += get_local_size(0))
        y[c] *= scale;
}
