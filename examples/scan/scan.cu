// The CUDA version of scan.c. It needs no spec: the launch facts come from `main`.
//
//     gridproof check scan.cu                finds the overrun
//     gridproof check scan.cu -DREPAIRED     proves it for every n that `main` accepts
#include <cstdio>
#include <cstdlib>

constexpr int blockSize = 64;
#ifdef REPAIRED
constexpr int itemsPerTotal = blockSize;
#else
constexpr int itemsPerTotal = 128;
#endif

__global__ void scan(int *data, int *totals, int n)
{
    extern __shared__ int sums[];
    int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x;
    sums[lane] = i < n ? data[i] : 0;
    for (int step = 1; step < blockDim.x; step *= 2) {
        __syncthreads();
        int before = lane >= step ? sums[lane - step] : 0;
        __syncthreads();
        sums[lane] += before;
    }
    if (i < n)
        data[i] = sums[lane];
    if (lane == blockDim.x - 1)
        totals[blockIdx.x] = sums[lane];
}

int main(int argc, char **argv)
{
    const int n = argc > 1 ? atoi(argv[1]) : 250;
    if (n < 1 || n > 1 << 24)
        return EXIT_FAILURE;

    int *data, *totals;
    cudaMalloc(&data, n * sizeof(int));
    cudaMalloc(&totals, (n + itemsPerTotal - 1) / itemsPerTotal * sizeof(int));
    cudaMemset(data, 0, n * sizeof(int));
    scan<<<(n + blockSize - 1) / blockSize, blockSize, blockSize * sizeof(int)>>>(data, totals, n);
    puts(cudaGetErrorString(cudaDeviceSynchronize()));
    return EXIT_SUCCESS;
}
