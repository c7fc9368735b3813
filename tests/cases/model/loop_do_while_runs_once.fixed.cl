// args: --global 8 --local 8 --buffer 'in=n' --buffer out=8 --requires 'n >= 1 && n <= 1000'
// expect: proved
// why: The buffer is not empty.
__kernel void total(__global const int *in, __global int *out, int n)
{
    int i = 0, sum = 0;
    do
        sum += in[i];
    while (++i < n);
    out[get_global_id(0)] = sum;
}
