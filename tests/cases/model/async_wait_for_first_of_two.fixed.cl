// args: --global 64 --local 64 --buffer in=128 --buffer out=64
// expect: proved
// why: The first tile is read.
__kernel void two_tiles(__global const int *in, __global int *out)
{
    __local int tile[2][64];
    event_t done[2];
    for (int i = 0; i < 2; i++)
        done[i] = async_work_group_copy(tile[i], in + 64 * i, 64, 0);
    wait_group_events(1, &done[0]);
    out[get_global_id(0)] = tile[0][get_local_id(0)];
    wait_group_events(1, &done[1]);
}
