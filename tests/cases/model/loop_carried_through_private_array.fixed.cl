// args: --global 4 --local 4 --buffer in=100 --buffer out=4 --requires 'n >= 0 && n <= 100'
// expect: proved
// why: The position stays below 100.
__kernel void walk(__global const int *in, __global int *out, int n, uint which)
{
    int pos[2] = {0, 0}, sum = 0;
    for (int i = 0; i < n; i++)
        sum += in[pos[which & 1]++];
    out[get_global_id(0)] = sum;
}
