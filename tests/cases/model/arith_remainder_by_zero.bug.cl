// args: --global 32 --local 32 --buffer out=16 --requires 'm >= 0 && m <= 16'
// expect: bounds
// why: A remainder by zero is arbitrary.
__kernel void fold(__global int *out, uint m)
{
    atomic_inc(out + (uint)get_global_id(0) % m); // <- here
}
