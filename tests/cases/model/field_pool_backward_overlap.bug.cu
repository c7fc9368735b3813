// args: --grid '(planes*ow+127)/128' --block 128 --buffer 'grad=planes*ow' --buffer 'back=planes*w' --requires 'planes >= 1 && planes <= 1024 && w >= 3 && w <= 4096 && stride >= 1 && stride <= 4 && window >= 1 && window <= 3 && window <= w && ow == (w - window) / stride + 1'
// expect: race
// why: Windows wider than the stride overlap, and their sums are not atomic.
__global__ void average_pool_backward(const float *grad, float *back, int planes, int w, int ow, int window, int stride)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= planes * ow)
        return;
    const int plane = i / ow, x = i % ow;
    const float share = grad[i] / window;
    for (int k = 0; k < window; ++k)
        back[plane * w + x * stride + k] += share; // <- here
}
