// args: --global 'max(w,h)+2' --buffer 'u=(w+2)*(h+2)' --requires 'w >= 1 && w <= 4096 && h >= 1 && h <= 4096'
// expect: race
// why: Both the row pass and the column pass set the corners.
__kernel void set_border(__global float *u, int w, int h)
{
    const int i = get_global_id(0), pitch = w + 2;
    if (i < pitch) {
        u[i] = 1.0f; // <- here
        u[(h + 1) * pitch + i] = 1.0f; // <- here
    }
    if (i < h + 2) {
        u[i * pitch] = 0.0f; // <- here
        u[i * pitch + w + 1] = 0.0f; // <- here
    }
}
