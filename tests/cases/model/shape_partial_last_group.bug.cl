// args: -cl-std=CL2.0 --global n --local 64 --buffer in=n --buffer 'out=n/64' --requires 'n >= 1 && n <= 100000'
// expect: bounds
// why: The partial last group has no cell.
__kernel void sums(__global const int *in, __global int *out, int n)
{
    int sum = work_group_reduce_add(in[get_global_id(0)]);
    if (get_local_id(0) == 0)
        out[get_group_id(0)] = sum; // <- here
}
