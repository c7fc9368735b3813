// args: -cl-std=CL2.0 --global 128 --local 64 --buffer in=128 --buffer out=128
// expect: proved
// why: The exclusive scan gives ranks from 0.
__kernel void compact(__global const int *in, __global int *out)
{
    int v = in[get_global_id(0)], keep = v > 0;
    int rank = work_group_scan_exclusive_add(keep);
    if (keep)
        out[get_group_id(0) * 64 + rank] = v;
}
