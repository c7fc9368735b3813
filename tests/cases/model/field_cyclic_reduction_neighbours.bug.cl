// args: --groups systems --local 128 --let systems --buffer 'd=128*systems' --requires 'systems >= 1 && systems <= 4096'
// expect: bounds
// why: The right neighbour is clamped to the size, not the last equation.
__kernel void reduce_system(__global float *d)
{
    __local float s[128];
    const int i = get_local_id(0), n = get_local_size(0);
    s[i] = d[get_global_id(0)];
    for (int step = 0; step < (int)log2((float)n); step++) {
        const int delta = 1 << (step & 7);
        barrier(CLK_LOCAL_MEM_FENCE);
        const float next = s[i] - s[max(i - delta, 0)] - s[min(i + delta, n)]; // <- here
        barrier(CLK_LOCAL_MEM_FENCE);
        s[i] = next;
    }
    d[get_global_id(0)] = s[i];
}
