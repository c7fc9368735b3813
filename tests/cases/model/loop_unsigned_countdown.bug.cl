// args: --global 8 --local 8 --buffer in=n --buffer out=8 --requires 'n >= 1 && n <= 100000'
// expect: bounds
// why: An odd length steps over zero and wraps.
__kernel void backwards(__global const int *in, __global int *out, uint n)
{
    int sum = 0;
    for (uint i = n; i > 0; i -= 2)
        sum += in[i - 1]; // <- here
    out[get_global_id(0)] = sum;
}
