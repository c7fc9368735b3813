// args: --grid 1 --block '(n+1)/2' --buffer x=n --requires 'n >= 1 && n <= 2048'
// expect: bounds
// why: In odd phases the last pair reaches past the end.
__global__ void sort(int *x, int n)
{
    for (int phase = 0; phase < n; ++phase) {
        const int i = 2 * threadIdx.x + phase % 2;
        if (i < n && x[i] > x[i + 1]) { // <- here
            const int t = x[i];
            x[i] = x[i + 1];
            x[i + 1] = t;
        }
        __syncthreads();
    }
}
