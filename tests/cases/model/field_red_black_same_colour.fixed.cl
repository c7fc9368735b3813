// args: --global '(w+1)/2,h' --buffer 'u=w*h' --requires 'w >= 3 && w <= 2048 && h >= 3 && h <= 2048 && colour >= 0 && colour <= 1'
// expect: proved
// why: Neighbours have the other colour.
__kernel void relax(__global float *u, int w, int h, int colour)
{
    const int y = get_global_id(1);
    const int x = 2 * get_global_id(0) + ((y + colour) & 1);
    if (x < 1 || y < 1 || x >= w - 1 || y >= h - 1)
        return;
    const int i = y * w + x;
    u[i] = 0.25f * (u[i - 1] + u[i + 1] + u[i - w] + u[i + w]);
}
