// args: --grid 1 --block 32 --buffer in=128 --buffer out=32
// expect: proved
// why: The buffer holds 32 vectors.
__global__ void sum4(const float *in, float *out)
{
    float a, b, c, d;
    asm volatile("ld.global.nc.v4.f32 {%0, %1, %2, %3}, [%4];" : "=f"(a), "=f"(b), "=f"(c), "=f"(d) : "l"(in + 4 * threadIdx.x));
    out[threadIdx.x] = a + b + c + d;
}
