// args: --grid 2 --block 32 --buffer x=64 --buffer mean=2 --buffer deviation=2 --nullable mean --nullable deviation
// expect: bounds
// why: The test of one optional output guards both.
__global__ void statistics(const float *x, float *mean, float *deviation)
{
    if (threadIdx.x != 0)
        return;
    if (mean)
        mean[blockIdx.x] = x[blockIdx.x * 32];
    if (mean != nullptr)
        deviation[blockIdx.x] = 0.0f; // <- here
}
