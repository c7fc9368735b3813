// args: -cl-std=CL2.0 --global 8 --local 1 --buffer lock=1 --buffer total=1 --requires 'lock[0] == 0'
// expect: proved
// why: The total is updated under the lock.
__kernel void add(__global atomic_int *lock, __global int *total)
{
    int expected;
    do
        expected = 0;
    while (!atomic_compare_exchange_strong_explicit(lock, &expected, 1, memory_order_acquire, memory_order_relaxed, memory_scope_device));
    *total += 1;
    atomic_store_explicit(lock, 0, memory_order_release, memory_scope_device);
}
