// args: --global w,h --buffer 'from=9*w*h' --buffer 'to=9*w*h' --requires 'w >= 2 && w <= 1024 && h >= 2 && h <= 1024'
// expect: proved
// why: The periodic wrap is a permutation.
__constant int dx[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
__constant int dy[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
int moved(int i, int by, int n) { return (i + by + n) % n; }
__kernel void stream(__global const float *from, __global float *to, int w, int h)
{
    const int x = get_global_id(0), y = get_global_id(1);
    for (int q = 0; q < 9; q++)
        to[(q * h + moved(y, dy[q], h)) * w + moved(x, dx[q], w)] = from[(q * h + y) * w + x];
}
