// args: --grid '(channels*oh*ow+255)/256' --block 256 --buffer 'im=channels*h*w' --buffer 'col=channels*9*oh*ow' --requires 'channels >= 1 && channels <= 64 && h >= 1 && h <= 512 && w >= 1 && w <= 512 && oh == h && ow == w'
// expect: bounds
// why: The row below the image passes the padding test.
__global__ void im2col(const float *im, float *col, int channels, int h, int w, int oh, int ow)
{
    const int index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index >= channels * oh * ow)
        return;
    const int ox = index % ow, oy = index / ow % oh, c = index / ow / oh;
    float *to = col + (c * 9 * oh + oy) * ow + ox;
    for (int i = 0; i < 3; ++i) {
        for (int j = 0; j < 3; ++j) {
            const int y = oy - 1 + i, x = ox - 1 + j;
            *to = y >= 0 && x >= 0 && y <= h && x < w ? im[(c * h + y) * w + x] : 0.0f; // <- here
            to += oh * ow;
        }
    }
}
