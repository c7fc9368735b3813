// args: -cl-std=CL2.0 --global 64 --local 64 --buffer out=64
// expect: race
// why: A reduction orders no memory.
__kernel void swap(__global int *out)
{
    __local int s[64];
    int l = get_local_id(0);
    s[l] = l; // <- here
    int sum = work_group_reduce_add(l);
    out[l] = s[l ^ 1] + sum; // <- here
}
