// args: --let n --let size --global n --buffer 'idx=4*n' --buffer in=size --buffer out=n --requires 'n >= 1 && n <= 100000 && size >= 1' --requires 'idx[_] < size'
// expect: proved
// why: All indices are below the size.
__kernel void gather4(__global const uint *idx, __global const float *in, __global float4 *out)
{
    const uint4 i = vload4(get_global_id(0), idx);
    out[get_global_id(0)] = (float4)(in[i.x], in[i.y], in[i.z], in[i.w]);
}
