// args: --grid '(n+255)/256' --block 256 --buffer w=n --buffer g=n --buffer step=2 --requires 'n >= 1 && n <= 10000000'
// expect: proved
// why: The next step goes to another cell.
__global__ void descend(float *w, const float *g, int *step, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const int now = step[0];
    __syncthreads();
    if (i == 0)
        step[1] = now + 1;
    if (i < n)
        w[i] -= g[i] * rsqrtf(now + 1.0f);
}
