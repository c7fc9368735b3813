// args: --global '(n+31)/32*16' --buffer 'blocks=(n+31)/32' --buffer out=n --requires 'n >= 1 && n <= 16777216'
// expect: proved
// why: Both halves are tested.
typedef struct { ushort scale; uchar q[16]; } Block;

__kernel void dequantise(__global const Block *blocks, __global float *out, int n)
{
    const int b = get_global_id(0) / 16, j = get_global_id(0) % 16;
    const float d = vload_half(0, (__global const half *)&blocks[b].scale);
    const uchar q = blocks[b].q[j];
    const int i = b * 32 + j;
    if (i >= n)
        return;
    out[i] = ((q & 15) - 8) * d;
    if (i + 16 < n)
        out[i + 16] = ((q >> 4) - 8) * d;
}
