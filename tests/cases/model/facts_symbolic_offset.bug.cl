// args: --global n --offset first --let n --let first --buffer out=n --requires 'n >= 1 && n <= 100000 && first >= 0 && first <= 100000'
// expect: bounds
// why: The global ID includes the offset.
__kernel void fill(__global int *out)
{
    out[get_global_id(0)] = 1; // <- here
}
