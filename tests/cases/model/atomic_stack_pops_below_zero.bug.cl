// args: --global 64 --local 64 --buffer top=1 --buffer stack=64 --buffer out=64 --requires 'top[0] == 63'
// expect: bounds
// why: 64 items pop a stack of 63.
__kernel void pop(__global int *top, __global const int *stack, __global int *out)
{
    out[get_global_id(0)] = stack[atomic_dec(top) - 1]; // <- here
}
