// Its launches are in gridproof.toml.
__kernel void transpose(__global const float *in, __global float *out, int rows, int columns)
{
    __local float tile[TILE][TILE + 1];
    int x = get_local_id(0), y = get_local_id(1);
    int left = get_group_id(0) * TILE, top = get_group_id(1) * TILE;

    if (left + x < columns && top + y < rows)
        tile[y][x] = in[(top + y) * columns + left + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (top + x < rows && left + y < columns)
        out[(left + y) * rows + top + x] = tile[x][y];
}
