// args: --global 2 --local 2 --buffer in=4 --buffer out=2 --checks bounds
// expect: bounds
// why: Another item may replace the cell between the test and the use.
__kernel void reread(__global const int *in, __global int *out)
{
    volatile __local uint cell;
    cell = get_local_id(0) * 100;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint at = cell;
    if (at < 400)
        out[get_local_id(0)] = in[at]; // <- here
}
