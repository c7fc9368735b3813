// args: -cl-std=CL2.0 --global 128 --local 64 --buffer total=1
// expect: proved
// why: The scope is the device.
__kernel void count(__global atomic_int *total)
{
    atomic_fetch_add_explicit(total, 1, memory_order_relaxed, memory_scope_device);
}
