// args: --global 64 --local 64 --buffer out=64
// expect: divergence
// why: The items pass different flags to one barrier.
__kernel void flags(__global int *out)
{
    barrier(get_local_id(0) < 32 ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE); // <- here
    out[get_global_id(0)] = 1;
}
