// args: --global 8 --local 8 --buffer start=9 --buffer val=100 --requires 'start[_] <= start[_ + 1] && start[_] <= 100'
// expect: proved
// why: The range holds for the last start too.
__kernel void clear_rows(__global const uint *start, __global float *val)
{
    const size_t r = get_global_id(0);
    for (uint j = start[r]; j < start[r + 1]; j++)
        val[j] = 0.0f;
}
