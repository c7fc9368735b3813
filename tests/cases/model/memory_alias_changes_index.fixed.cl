// args: --global 8 --local 8 --buffer a=8 --buffer b=8 --buffer out=8
// expect: proved
// why: The buffers are separate.
__kernel void check_then_use(__global uint *a, __global uint *b, __global int *out)
{
    size_t g = get_global_id(0);
    a[g] = g;
    b[g] = 8 + g;
    out[a[g]] = 1;
}
