// args: --global 1 --local 1 --buffer out=40 --requires 'start >= -1000 && start < 0'
// expect: bounds
// why: An arithmetic shift never takes a negative value to 0.
__kernel void steps(__global int *out, int start)
{
    int k = 0;
    for (int s = start; s != 0 && k <= 40; s >>= 1)
        out[k++] = s; // <- here
}
