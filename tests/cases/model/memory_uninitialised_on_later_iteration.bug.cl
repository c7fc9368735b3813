// args: --global 4 --local 4 --buffer in=4 --buffer out=4
// expect: bounds
// why: The variable is declared afresh in the second iteration, which does not set it.
__kernel void stale(__global const int *in, __global int *out)
{
    int sum = 0;
    for (int i = 0; i < 2; i++) {
        int at;
        if (i == 0)
            at = 1;
        sum += in[at]; // <- here
    }
    out[get_global_id(0)] = sum;
}
