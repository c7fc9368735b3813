// args: --global 64 --local 64 --buffer 'in=64*n' --buffer out=64 --requires 'n >= 1 && n <= 1000'
// expect: divergence
// why: An item with a zero skips the barrier of that round.
__kernel void rounds(__global const int *in, __global int *out, int n)
{
    int sum = 0;
    for (int i = 0; i < n; i++) {
        if (in[64 * i + get_local_id(0)] == 0) // <- here
            continue;
        barrier(CLK_LOCAL_MEM_FENCE); // <- here
        sum += i;
    }
    out[get_global_id(0)] = sum;
}
