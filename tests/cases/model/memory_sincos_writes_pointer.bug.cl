// args: --global 32 --local 32 --buffer out=32 --buffer cosines=32
// expect: race
// why: sincos stores through its pointer, which all items share.
__kernel void angles(__global float *out, __global float *cosines)
{
    size_t g = get_global_id(0);
    out[g] = sincos((float)g, cosines); // <- here
}
