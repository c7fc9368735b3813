// args: --global n --let n --buffer 'words=64*n' --buffer length=n --buffer out=n --requires 'n >= 1 && n <= 65536'
// expect: proved
// why: The length is limited to 55.
__kernel void digest(__global const uchar *words, __global const uint *length, __global uint *out)
{
    const size_t g = get_global_id(0);
    const uint len = min(length[g], 55u);
    uint block[16] = {0};
    for (uint i = 0; i < len; i++)
        block[i >> 2] |= (uint)words[64 * g + i] << (8 * (i & 3));
    block[len >> 2] |= 0x80u << (8 * (len & 3));
    block[14] = len * 8;
    uint h = 0x67452301u;
    for (int i = 0; i < 64; i++)
        h = rotate(h + block[(5 * i + 1) & 15], 7u) ^ i;
    out[g] = h;
}
