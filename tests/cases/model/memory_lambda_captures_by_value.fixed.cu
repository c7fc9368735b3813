// args: --grid 1 --block 32 --buffer out=32
// expect: proved
// why: The lambda sees the variable itself.
namespace demo {
template <typename F> __device__ void apply(F f) { f(); }
__global__ void store(int *out)
{
    int at = 0;
    auto put = [&] { out[at] = threadIdx.x; };
    at = threadIdx.x;
    apply(put);
}
}
