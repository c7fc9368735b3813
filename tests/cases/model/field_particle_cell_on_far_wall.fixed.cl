// args: --global n --let n --buffer pos=n --buffer 'cells=side*side*side' --requires 'n >= 1 && n <= 1000000 && side >= 1 && side <= 256'
// expect: proved
// why: The cell is clamped to side - 1.
int3 cell_of(float4 p, int side)
{
    return clamp(convert_int3_sat_rtn(p.xyz * (float)side), 0, side - 1);
}
__kernel void bin(__global const float4 *pos, __global uint *cells, int side)
{
    const int3 c = cell_of(pos[get_global_id(0)], side);
    atomic_inc(&cells[(c.z * side + c.y) * side + c.x]);
}
// oracle: Oclgrind's integer clamp reads past scalar bounds for a vector.
