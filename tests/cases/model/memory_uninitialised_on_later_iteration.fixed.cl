// args: --global 4 --local 4 --buffer in=4 --buffer out=4
// expect: proved
// why: The variable outlives the iterations.
__kernel void stale(__global const int *in, __global int *out)
{
    int sum = 0, at;
    for (int i = 0; i < 2; i++) {
        if (i == 0)
            at = 1;
        sum += in[at];
    }
    out[get_global_id(0)] = sum;
}
