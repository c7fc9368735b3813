// args: -cl-std=CL2.0 --global 64 --local 32 --buffer out=64
// expect: proved
// why: The update is atomic.
__global int calls;
__kernel void count(__global int *out)
{
    out[get_global_id(0)] = atomic_inc(&calls);
}
