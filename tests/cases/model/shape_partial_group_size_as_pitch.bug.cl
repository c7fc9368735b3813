// args: -cl-std=CL2.0 --global 100 --local 64 --buffer out=100
// expect: race
// why: The last group's own size is 36, so it starts inside the first.
__kernel void fill(__global int *out)
{
    out[get_group_id(0) * get_local_size(0) + get_local_id(0)] = get_global_id(0); // <- here
}
