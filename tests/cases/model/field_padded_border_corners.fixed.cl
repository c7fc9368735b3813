// args: --global 'max(w,h)+2' --buffer 'u=(w+2)*(h+2)' --requires 'w >= 1 && w <= 4096 && h >= 1 && h <= 4096'
// expect: proved
// why: The column pass leaves the corners out.
__kernel void set_border(__global float *u, int w, int h)
{
    const int i = get_global_id(0), pitch = w + 2;
    if (i < pitch) {
        u[i] = 1.0f;
        u[(h + 1) * pitch + i] = 1.0f;
    }
    if (i >= 1 && i <= h) {
        u[i * pitch] = 0.0f;
        u[i * pitch + w + 1] = 0.0f;
    }
}
