// args: --global 4 --local 4 --buffer lengths=n --buffer out=4 --requires 'n >= 0 && n <= 100' --requires 'n == 0 || lengths[n - 1] < 4'
// expect: proved
// why: An empty list is tested for.
__kernel void last(__global const uint *lengths, __global int *out, int n)
{
    if (n > 0)
        atomic_inc(out + lengths[n - 1]);
}
