// args: --global 16 --local 16 --buffer 'm=16*pitch' --buffer out=16 --requires 'pitch >= 1 && pitch <= 4096 && col >= 0 && col < pitch'
// expect: proved
// why: The column is inside a row.
__kernel void column(__global const float *m, __global float *out, int pitch, int col)
{
    __local float tile[16];
    event_t e = async_work_group_strided_copy(tile, m + col, 16, pitch, 0);
    wait_group_events(1, &e);
    out[get_local_id(0)] = tile[get_local_id(0)];
}
