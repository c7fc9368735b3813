// args: --grid 2 --block 32 --buffer x=64 --buffer mean=2 --buffer deviation=2 --nullable mean --nullable deviation
// expect: proved
// why: Each output has its own test.
__global__ void statistics(const float *x, float *mean, float *deviation)
{
    if (threadIdx.x != 0)
        return;
    if (mean)
        mean[blockIdx.x] = x[blockIdx.x * 32];
    if (deviation != nullptr)
        deviation[blockIdx.x] = 0.0f;
}
