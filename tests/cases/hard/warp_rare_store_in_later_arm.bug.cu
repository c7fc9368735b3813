// args: --grid 1 --block 32 --buffer pick=1 --buffer in=8 --buffer out=32 --requires 'pick[0] == 0'
// expect: bounds
// why: For one value of mode the else arm stores 8 before its __syncwarp, and the first arm reads it after its own.
__global__ void arms(unsigned *pick, const int *in, int *out, int mode)
{
    unsigned t = threadIdx.x;
    if (t < 16) {
        __syncwarp();
        out[t] = in[pick[0]]; // <- here
    } else {
        if (t == 16 && mode == 12345)
            pick[0] = 8;
        __syncwarp();
    }
}
