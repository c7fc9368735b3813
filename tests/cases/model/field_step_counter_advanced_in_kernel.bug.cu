// args: --grid '(n+255)/256' --block 256 --buffer w=n --buffer g=n --buffer step=2 --requires 'n >= 1 && n <= 10000000'
// expect: race
// why: Thread 0 advances the step while other blocks read it.
__global__ void descend(float *w, const float *g, int *step, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const int now = step[0]; // <- here
    __syncthreads();
    if (i == 0)
        step[0] = now + 1; // <- here
    if (i < n)
        w[i] -= g[i] * rsqrtf(now + 1.0f);
}
