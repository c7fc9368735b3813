// args: --global 64,2 --buffer out=64
// expect: race
// why: The launch has a second dimension that the kernel ignores.
__kernel void fill(__global int *out)
{
    out[get_global_id(0)] = get_local_id(0); // <- here
}
