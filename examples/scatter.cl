// Its launch is in gridproof.toml. It is correct only because `place` is a permutation.
__kernel void scatter(__global const float *in, __global const uint *place, __global float *out, uint n)
{
    size_t i = get_global_id(0);
    if (i < n)
        out[place[i]] = in[i];
}
