// args: --global pairs --let pairs --buffer 'in=2*len*pairs' --buffer 'out=2*len*pairs' --requires 'pairs >= 1 && pairs <= 1024 && len >= 1 && len <= 1024'
// expect: bounds
// why: The right run is read after it has ended.
__kernel void merge_runs(__global const int *in, __global int *out, int len)
{
    const int first = 2 * len * get_global_id(0);
    int i = 0, j = 0;
    for (int k = 0; k < 2 * len; k++) {
        const bool left = i < len && (in[first + i] <= in[first + len + j]); // <- here
        out[first + k] = left ? in[first + i++] : in[first + len + j++]; // <- here
    }
}
