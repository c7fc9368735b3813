// args: --global 8 --local 8 --buffer 'in=n' --buffer out=8 --requires 'n >= 0 && n <= 1000'
// expect: bounds
// why: The body runs once even for an empty buffer.
__kernel void total(__global const int *in, __global int *out, int n)
{
    int i = 0, sum = 0;
    do
        sum += in[i]; // <- here
    while (++i < n);
    out[get_global_id(0)] = sum;
}
