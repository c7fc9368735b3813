// args: --global 4 --local 4 --buffer extra=n --buffer out=4 --nullable extra --requires 'n >= 0 && n <= 16'
// expect: bounds
// why: The pointer may be null whatever n is.
__kernel void total(__global const int *extra, __global int *out, int n)
{
    int sum = 0;
    for (int i = 0; i < n; i++)
        sum += extra[i]; // <- here
    out[get_global_id(0)] = sum;
}
