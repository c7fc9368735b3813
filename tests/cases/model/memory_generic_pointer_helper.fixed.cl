// args: -cl-std=CL2.0 --global 64 --local 32 --buffer out=64
// expect: proved
// why: The barrier fences both spaces.
void put(int *p, int v) { *p = v; }
__kernel void either(__global int *out, int staged)
{
    __local int tile[32];
    int l = get_local_id(0);
    int *p = staged ? (int *)tile : (int *)(out + 32 * get_group_id(0));
    put(p + l, l);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    int v = p[31 - l];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    out[get_global_id(0)] = v;
}
