// args: --grid '(dst.size+127)/128' --block 128 --buffer dst.data=dst.size --buffer src.data=src.size --requires 'dst.size >= 1 && dst.size <= 1000000 && src.size >= dst.size'
// expect: proved
// why: The source is at least as long.
template <typename T> struct Span {
    T *data;
    int size;
    __device__ T &operator[](int i) const { return data[i]; }
};
__global__ void copy(Span<float> dst, Span<const float> src)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < dst.size)
        dst[i] = src[i];
}
