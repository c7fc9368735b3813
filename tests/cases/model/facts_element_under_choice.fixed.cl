// args: --global 4 --local 4 --buffer 'table=used ? 1 : 0' --buffer 'out=used ? table[0] : 4' --requires 'used ? table[0] >= 4 : 1'
// expect: proved
// why: The table is read only if it is there.
__kernel void fill(__global const int *table, __global int *out, int used)
{
    out[get_global_id(0)] = used ? table[0] : 0;
}
