// args: --global '(n+2)/3' --buffer in=n --buffer 'out=(n+2)/3*4' --requires 'n >= 1 && n <= 100000000'
// expect: bounds
// why: The last triple is read whole.
__constant char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
__kernel void encode(__global const uchar *in, __global char *out, uint n)
{
    const uint g = get_global_id(0);
    uint bits = 0;
    for (uint k = 0; k < 3; k++)
        bits = bits << 8 | (in[3 * g + k]); // <- here
    for (uint k = 0; k < 4; k++)
        out[4 * g + k] = alphabet[bits >> (18 - 6 * k) & 63];
}
