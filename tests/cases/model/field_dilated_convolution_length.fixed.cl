// args: --global 'outs,channels' --buffer 'in=channels*len' --buffer 'w=taps' --buffer 'out=channels*outs' --requires 'channels >= 1 && channels <= 64 && len >= 1 && len <= 16384 && taps >= 1 && taps <= 15 && gap >= 1 && gap <= 8 && step >= 1 && step <= 4 && len > gap*(taps-1) && outs == (len - gap*(taps-1) - 1)/step + 1'
// expect: proved
// why: The output length allows for it.
__kernel void convolve(__global const float *in, __constant float *w, __global float *out,
                       int channels, int len, int outs, int taps, int gap, int step)
{
    const int o = get_global_id(0), c = get_global_id(1);
    float sum = 0.0f;
    for (int k = 0; k < taps; k++)
        sum += w[k] * in[c * len + o * step + k * gap];
    out[c * outs + o] = sum;
}
