// args: --grid 1 --block 16 --buffer score=289 --buffer cost=256
// expect: race
// why: Diagonals are not separated in the second half of the sweep.
__global__ void align(int *score, const int *cost)
{
    __shared__ int s[17][17];
    const int t = threadIdx.x;
    s[0][t + 1] = score[t + 1];
    s[t + 1][0] = score[17 * (t + 1)];
    if (t == 0)
        s[0][0] = score[0];
    __syncthreads();
    for (int d = 0; d < 31; ++d) {
        const int x = t + 1, y = d - t + 1;
        if (y >= 1 && y <= 16)
            s[y][x] = max(s[y - 1][x - 1] + cost[(y - 1) * 16 + t], max(s[y][x - 1], s[y - 1][x]) - 1); // <- here
        if (d < 16)
            __syncthreads();
    }
    for (int y = 1; y <= 16; ++y)
        score[17 * y + t + 1] = s[y][t + 1];
}
