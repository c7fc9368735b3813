// args: --groups 16 --local 64 --buffer x=1024 --buffer partial=16 --buffer count=1 --buffer out=1 --requires 'count[0] == 0'
// expect: bounds
// why: The last group reads one partial sum too many.
__kernel void total(__global const float *x, volatile __global float *partial, __global uint *count, __global float *out)
{
    __local int last;
    if (get_local_id(0) == 0) {
        partial[get_group_id(0)] = x[get_global_id(0)];
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        last = atomic_inc(count) == get_num_groups(0) - 1;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (last && get_local_id(0) == 0) {
        float sum = 0.0f;
        for (uint g = 0; g <= get_num_groups(0); g++)
            sum += partial[g]; // <- here
        *out = sum;
        *count = 0;
    }
}
