// args: --groups 32 --local 64 --buffer pixels=n --buffer bins=256 --requires 'n >= 1 && n <= 16777216'
// expect: race
// why: Counting starts while other items are still clearing bins.
__kernel void histogram(__global const uchar4 *pixels, __global uint *bins, uint n)
{
    __local uint own[256];
    const uint lid = get_local_id(0), size = get_local_size(0);
    for (uint i = lid; i < 256; i += size)
        own[i] = 0; // <- here
    for (uint i = get_global_id(0); i < n; i += get_global_size(0)) {
        const uchar4 p = pixels[i];
        atomic_inc(&own[(77 * p.x + 150 * p.y + 29 * p.z) >> 8]); // <- here
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = lid; i < 256; i += size)
        if (own[i])
            atomic_add(&bins[i], own[i]);
}
