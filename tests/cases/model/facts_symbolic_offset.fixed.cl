// args: --global n --offset first --let n --let first --buffer out=n --requires 'n >= 1 && n <= 100000 && first >= 0 && first <= 100000'
// expect: proved
// why: The offset is subtracted.
__kernel void fill(__global int *out)
{
    out[get_global_id(0) - get_global_offset(0)] = 1;
}
