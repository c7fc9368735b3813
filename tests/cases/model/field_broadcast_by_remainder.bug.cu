// args: --grid '(d.x*d.y*d.z+127)/128' --block 128 --buffer 'a=d.x*d.y*d.z' --buffer 'b=e.x*e.y*e.z' --requires 'd.x >= 1 && d.x <= 1024 && d.y >= 1 && d.y <= 1024 && d.z >= 1 && d.z <= 64 && e.x >= 1 && e.x <= d.x && e.y >= 1 && e.y <= d.y && e.z >= 1 && e.z <= d.z'
// expect: bounds
// why: The outermost dimension is not broadcast.
__global__ void add_broadcast(float *a, const float *b, int3 d, int3 e)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const int x = i % d.x, y = i / d.x % d.y, z = i / (d.x * d.y);
    if (z >= d.z)
        return;
    a[i] += b[(z * e.y + y % e.y) * e.x + x % e.x]; // <- here
}
