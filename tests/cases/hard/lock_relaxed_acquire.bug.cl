// args: -cl-std=CL2.0 --global 8 --local 1 --buffer lock=1 --buffer total=1 --requires 'lock[0] == 0'
// expect: race
// why: A relaxed exchange does not acquire what the last holder released.
__kernel void add(__global atomic_int *lock, __global int *total)
{
    while (atomic_exchange_explicit(lock, 1, memory_order_relaxed, memory_scope_device) != 0) {}
    *total += 1; // <- here
    atomic_store_explicit(lock, 0, memory_order_release, memory_scope_device);
}
