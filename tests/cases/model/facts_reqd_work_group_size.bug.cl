// args: --groups 4
// expect: bounds
// why: The required group has 128 items and the tile 64 cells.
__kernel __attribute__((reqd_work_group_size(128, 1, 1))) void stage(void)
{
    __local int tile[64];
    tile[get_local_id(0)] = 1; // <- here
}
