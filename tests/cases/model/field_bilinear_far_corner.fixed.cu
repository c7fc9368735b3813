// args: --grid '(n+127)/128' --block 128 --buffer at=n --buffer 'img=w*h' --buffer out=n --requires 'n >= 1 && n <= 100000 && w >= 1 && w <= 4096 && h >= 1 && h <= 4096'
// expect: proved
// why: All four corners are clamped.
__device__ int inside(int i, int n) { return max(0, min(i, n - 1)); }
__global__ void sample(const float2 *at, const float *img, float *out, int n, int w, int h)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    const int x0 = inside((int)floorf(at[i].x), w), y0 = inside((int)floorf(at[i].y), h);
    const int x1 = inside(x0 + 1, w), y1 = inside(y0 + 1, h);
    out[i] = img[y0 * w + x0] + img[y0 * w + x1] + img[y1 * w + x0] + img[y1 * w + x1];
}
