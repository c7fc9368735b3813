// args: --global 64,0 --buffer out=64
// expect: proved
// why: A trailing 0 means 1.
__kernel void fill(__global int *out)
{
    out[get_global_id(0)] = get_local_id(0);
}
