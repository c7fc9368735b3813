// args: --global n --let n --buffer 'in=len*n' --buffer 'out=2*len*n' --requires 'n >= 1 && n <= 4096 && len >= 1 && len <= 256'
// expect: proved
// why: The slot has twice the length.
__kernel void escape(__global const char *in, __global char *out, int len)
{
    __global const char *from = in + get_global_id(0) * len;
    __global char *to = out + get_global_id(0) * 2 * len;
    for (int i = 0; i < len && from[i] != 0; i++) {
        if (from[i] == '"')
            *to++ = '\\';
        *to++ = from[i];
    }
}
