// args: --global 64 --local 64 --buffer out=127
// expect: bounds
// why: The second round continues where the first stopped.
__kernel void draw(__global int *out)
{
    __local uint next;
    if (get_local_id(0) == 0)
        next = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(&next);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[atomic_inc(&next)] = 1; // <- here
}
