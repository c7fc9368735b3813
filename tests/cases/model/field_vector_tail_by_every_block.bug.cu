// args: --grid blocks --block 128 --let blocks --buffer x=n --requires 'blocks >= 1 && blocks <= 1024 && n >= 1 && n <= 100000000'
// expect: race
// why: The first threads of every block scale the tail.
__global__ void scale(float *x, float a, int n)
{
    const int id = blockIdx.x * blockDim.x + threadIdx.x;
    float4 *wide = reinterpret_cast<float4 *>(x);
    for (int i = id; i < n / 4; i += gridDim.x * blockDim.x) {
        float4 v = wide[i];
        v.x *= a; v.y *= a; v.z *= a; v.w *= a;
        wide[i] = v;
    }
    const int tail = n / 4 * 4 + threadIdx.x;
    if (tail < n)
        x[tail] *= a; // <- here
}
