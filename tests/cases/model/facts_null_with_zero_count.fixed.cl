// args: --global 4 --local 4 --buffer extra=n --buffer out=4 --nullable extra --requires 'n >= 0 && n <= 16'
// expect: proved
// why: The pointer is tested.
__kernel void total(__global const int *extra, __global int *out, int n)
{
    int sum = 0;
    for (int i = 0; extra && i < n; i++)
        sum += extra[i];
    out[get_global_id(0)] = sum;
}
