// args: --global 4 --local 4 --buffer 'table=used ? 1 : 0' --buffer 'out=used ? table[0] : 4' --requires 'used ? table[0] >= 4 : 1'
// expect: bounds
// why: Without a table the kernel still reads it.
__kernel void fill(__global const int *table, __global int *out, int used)
{
    out[get_global_id(0)] = table[0]; // <- here
}
