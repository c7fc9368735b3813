// args: --global 64 --local 64 --buffer top=1 --buffer stack=64 --buffer out=64 --requires 'top[0] == 64'
// expect: proved
// why: The stack has an entry for each item.
__kernel void pop(__global int *top, __global const int *stack, __global int *out)
{
    out[get_global_id(0)] = stack[atomic_dec(top) - 1];
}
