// args: --global 32 --local 32 --buffer out=16 --requires 'm >= 1 && m <= 16'
// expect: proved
// why: The divisor is positive.
__kernel void fold(__global int *out, uint m)
{
    atomic_inc(out + (uint)get_global_id(0) % m);
}
