// args: --global 64 --local 64 --buffer in=128 --buffer out=64
// expect: race
// why: One call in a loop issues two copies, and only the first is waited for before the second tile is read.
__kernel void two_tiles(__global const int *in, __global int *out)
{
    __local int tile[2][64];
    event_t done[2];
    for (int i = 0; i < 2; i++)
        done[i] = async_work_group_copy(tile[i], in + 64 * i, 64, 0); // <- here
    wait_group_events(1, &done[0]);
    out[get_global_id(0)] = tile[1][get_local_id(0)]; // <- here
    wait_group_events(1, &done[1]);
}
