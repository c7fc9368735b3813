// gridproof: global((n + 63) / 64 * 64) local(64)
// gridproof: buffer(in, n) buffer(sums, (n + 63) / 64)
__kernel void sum(__global const float *in, __global float *sums, int n)
{
    __local float part[64];
    int i = get_global_id(0), lane = get_local_id(0);
    part[lane] = in[i];
    for (int step = 32; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < step)
            part[lane] += part[lane + step];
    }
    if (lane == 0)
        sums[get_group_id(0)] = part[0];
}
