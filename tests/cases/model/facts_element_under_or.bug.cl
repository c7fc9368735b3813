// args: --global 4 --local 4 --buffer lengths=n --buffer out=4 --requires 'n >= 0 && n <= 100' --requires 'n == 0 || lengths[n - 1] < 4'
// expect: bounds
// why: The fact allows an empty list, whose last element is read.
__kernel void last(__global const uint *lengths, __global int *out, int n)
{
    atomic_inc(out + lengths[n - 1]); // <- here
}
