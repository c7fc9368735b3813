// args: --global 4 --local 4 --buffer in=8 --buffer out=4
// expect: proved
// why: The buffer has 8 elements.
__kernel void resample(__global const float *in, __global float *out)
{
    float x = 0.0f, sum = 0.0f;
    for (int i = 0; i < 16; i++, x += 0.5f)
        sum += in[(int)x];
    out[get_global_id(0)] = sum;
}
