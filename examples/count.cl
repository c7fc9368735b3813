// gridproof: global(n) local(64) buffer(values, n) buffer(total, 1)
__kernel void count_positive(__global const float *values, __global int *total, uint n)
{
    if (values[get_global_id(0)] > 0)
        total[0]++;
}
