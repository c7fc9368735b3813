// args: --global 'n/2' --buffer x=n --requires 'n == 4096 && stage >= 0 && stage < 12'
// expect: proved
// why: Each item owns one pair.
__kernel void fft_stage(__global float2 *x, uint n, uint stage)
{
    const uint g = get_global_id(0), span = 1u << stage;
    const uint k = g & (span - 1);
    const uint i = ((g >> stage) << (stage + 1)) + k;
    const float angle = -M_PI_F * k / span;
    const float2 a = x[i], b = x[i + span];
    const float2 t = (float2)(b.x * cos(angle) - b.y * sin(angle), b.x * sin(angle) + b.y * cos(angle));
    x[i] = a + t;
    x[i + span] = a - t;
}
