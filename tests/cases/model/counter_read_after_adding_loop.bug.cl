// args: --global 8 --local 8 --buffer in=9 --buffer out=8 --requires 'n >= 0 && n <= 100'
// expect: bounds
// why: Each item adds n times, so the counter passes 8.
__kernel void count(__global const int *in, __global int *out, int n)
{
    __local uint total;
    if (get_local_id(0) == 0)
        total = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 0; i < n; i++)
        atomic_inc(&total);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_local_id(0)] = in[total]; // <- here
}
