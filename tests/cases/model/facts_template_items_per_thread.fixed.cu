// args: --kernel 'stage<float, 4>' --grid 2 --block 64 --shared-bytes 'blockDim.x*4*sizeof(float)' --buffer x=512
// expect: proved
// why: The instantiation is for floats.
template <typename T, int Items> __global__ void stage(T *x)
{
    extern __shared__ unsigned char raw[];
    T *s = reinterpret_cast<T *>(raw);
    x += blockIdx.x * blockDim.x * Items;
    for (int i = 0; i < Items; ++i)
        s[i * blockDim.x + threadIdx.x] = x[i * blockDim.x + threadIdx.x];
    __syncthreads();
    for (int i = 0; i < Items; ++i)
        x[threadIdx.x * Items + i] = s[i * blockDim.x + threadIdx.x];
}
