// args: -cl-std=CL2.0 --global 100 --local 64 --buffer out=100
// expect: proved
// why: The enqueued size is the pitch.
__kernel void fill(__global int *out)
{
    out[get_group_id(0) * get_enqueued_local_size(0) + get_local_id(0)] = get_global_id(0);
}
