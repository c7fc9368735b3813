// args: --global 64 --local 64 --buffer key=64 --buffer table=n --requires 'n >= 1 && n <= 100000'
// expect: bounds
// why: The signed high product of a negative key is negative.
__kernel void spread(__global const int *key, __global int *table, int n)
{
    int k = key[get_global_id(0)];
    atomic_inc(table + mul_hi(k, n)); // <- here
}
