// args: --grid '(n+127)/128' --block 128 --buffer edges=bins --buffer x=n --buffer counts=bins --requires 'n >= 1 && n <= 1000000 && bins >= 1 && bins <= 100000'
// expect: bounds
// why: A value above all edges gives the position one past the last.
__device__ int upper_bound(const float *edges, int count, float v)
{
    int lo = 0, hi = count;
    while (lo < hi) {
        const int mid = lo + (hi - lo) / 2;
        if (edges[mid] <= v)
            lo = mid + 1;
        else
            hi = mid;
    }
    return lo;
}

__global__ void bucketise(const float *x, const float *edges, int *counts, int n, int bins)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        atomicAdd(&counts[upper_bound(edges, bins, x[i])], 1); // <- here
}
