// args: --global 4 --local 4 --buffer in=7 --buffer out=4
// expect: bounds
// why: The last of 16 half steps reads element 7.
__kernel void resample(__global const float *in, __global float *out)
{
    float x = 0.0f, sum = 0.0f;
    for (int i = 0; i < 16; i++, x += 0.5f)
        sum += in[(int)x]; // <- here
    out[get_global_id(0)] = sum;
}
