// args: --global 64 --local 64 --buffer 'in=64*n' --buffer out=64 --requires 'n >= 1 && n <= 1000'
// expect: proved
// why: The test is on a value that the group shares.
__kernel void rounds(__global const int *in, __global int *out, int n)
{
    int sum = 0;
    for (int i = 0; i < n; i++) {
        if (in[64 * i] == 0)
            continue;
        barrier(CLK_LOCAL_MEM_FENCE);
        sum += i;
    }
    out[get_global_id(0)] = sum;
}
