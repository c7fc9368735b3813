// args: --global '(n+63)/64*64' --local 64 --buffer pos=n --buffer acc=n --buffer tile=64 --requires 'n >= 1 && n <= 100000'
// expect: bounds
// why: The last tile is loaded whole.
float3 pull(float4 a, float4 b)
{
    const float3 d = b.xyz - a.xyz;
    const float r = rsqrt(dot(d, d) + 0.01f);
    return d * b.w * r * r * r;
}

__kernel void forces(__global const float4 *pos, __global float4 *acc, __local float4 *tile, int n)
{
    const int g = get_global_id(0), l = get_local_id(0), size = get_local_size(0);
    const float4 me = pos[min(g, n - 1)];
    float3 sum = 0.0f;
    for (int first = 0; first < n; first += size) {
        tile[l] = pos[first + l]; // <- here
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int j = 0; j < size; j++)
            sum += pull(me, tile[j]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (g < n)
        acc[g] = (float4)(sum, 0.0f);
}
