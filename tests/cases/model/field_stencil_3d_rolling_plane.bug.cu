// args: --grid '(nx+15)/16,(ny+7)/8' --block 16,8 --buffer 'in=nx*ny*nz' --buffer 'out=nx*ny*nz' --requires 'nx >= 1 && nx <= 512 && ny >= 1 && ny <= 512 && nz >= 1 && nz <= 512'
// expect: race
// why: The next plane is stored while neighbours still read this one.
__global__ void stencil(const float *in, float *out, int nx, int ny, int nz)
{
    __shared__ float tile[2][8][16];
    const int tx = threadIdx.x, ty = threadIdx.y;
    const int x = blockIdx.x * 16 + tx, y = blockIdx.y * 8 + ty;
    const bool inside = x < nx && y < ny;
    for (int z = 0; z < nz; ++z) {
        float (*plane)[16] = tile[0];
        const int at = (z * ny + y) * nx + x;
        plane[ty][tx] = inside ? in[at] : 0.0f; // <- here
        __syncthreads();
        if (inside)
            out[at] = plane[ty][max(tx - 1, 0)] + plane[ty][min(tx + 1, 15)] + plane[max(ty - 1, 0)][tx]; // <- here
    }
}
