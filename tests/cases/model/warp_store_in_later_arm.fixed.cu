// args: --grid 1 --block 32 --buffer pick=1 --buffer in=8 --buffer out=32 --requires 'pick[0] == 0'
// expect: proved
// why: The value is masked to the table's size.
__global__ void arms(unsigned *pick, const int *in, int *out)
{
    unsigned t = threadIdx.x;
    if (t < 16) {
        __syncwarp();
        out[t] = in[pick[0] & 7];
    } else {
        if (t == 16)
            pick[0] = 8;
        __syncwarp();
    }
}
