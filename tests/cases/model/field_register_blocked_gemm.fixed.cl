// args: --global 'm/4,n/4' --local 8,8 --buffer 'a=m*k' --buffer 'b=k*n' --buffer 'c=m*n' --requires 'm >= 32 && m <= 2048 && n >= 32 && n <= 2048 && k >= 8 && k <= 2048 && m % 32 == 0 && n % 32 == 0 && k % 8 == 0'
// expect: proved
// why: k is a multiple of the tile's depth.
__kernel void gemm(__global const float *a, __global const float *b, __global float *c, int m, int n, int k)
{
    __local float as[8][32], bs[8][32];
    const int tx = get_local_id(0), ty = get_local_id(1);
    const int m0 = get_group_id(0) * 32, n0 = get_group_id(1) * 32;
    float acc[4][4] = {{0}};
    for (int k0 = 0; k0 < k; k0 += 8) {
        for (int w = 0; w < 4; w++) {
            as[ty][tx + 8 * w] = a[(k0 + ty) * m + m0 + tx + 8 * w];
            bs[ty][tx + 8 * w] = b[(k0 + ty) * n + n0 + tx + 8 * w];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int p = 0; p < 8; p++)
            for (int i = 0; i < 4; i++)
                for (int j = 0; j < 4; j++)
                    acc[i][j] = mad(as[p][tx * 4 + i], bs[p][ty * 4 + j], acc[i][j]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++)
            c[(n0 + ty * 4 + j) * m + m0 + tx * 4 + i] = acc[i][j];
}
