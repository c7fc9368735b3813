// args: --groups 4
// expect: proved
// why: The required group fits the tile.
__kernel __attribute__((reqd_work_group_size(64, 1, 1))) void stage(void)
{
    __local int tile[64];
    tile[get_local_id(0)] = 1;
}
