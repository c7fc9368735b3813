// args: --let n --let total --global n --buffer first=n --buffer count=n --buffer data=total --buffer out=n --requires 'n >= 1 && n <= 100000 && total >= 1 && total <= 1000000' --requires 'first[_] + count[_] <= total'
// expect: proved
// why: Each segment ends inside the data.
__kernel void segment_sums(__global const uint *first, __global const uint *count, __global const float *data,
                           __global float *out)
{
    const size_t s = get_global_id(0);
    float sum = 0.0f;
    for (uint j = 0; j < count[s]; j++)
        sum += data[first[s] + j];
    out[s] = sum;
}
