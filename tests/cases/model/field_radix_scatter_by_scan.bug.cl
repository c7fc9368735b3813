// args: --global 64 --local 64 --buffer keys=64 --requires 'bit < 32'
// expect: race
// why: The total of zeros is read before the scan's last step is complete.
__kernel void count_zero_bits(__global uint *keys, uint bit)
{
    __local uint sums[2][64];
    const uint l = get_local_id(0);
    uint from = 0;
    sums[0][l] = !(keys[l] >> bit & 1);
    for (uint d = 1; d < 64; d *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[1 - from][l] = sums[from][l] + (l >= d ? sums[from][l - d] : 0); // <- here
        from = 1 - from;
    }
    keys[l] = sums[from][63] - sums[from][l]; // <- here
}
