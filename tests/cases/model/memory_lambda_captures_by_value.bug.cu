// args: --grid 1 --block 32 --buffer out=32
// expect: race
// why: The lambda captured the position before it was set.
namespace demo {
template <typename F> __device__ void apply(F f) { f(); }
__global__ void store(int *out)
{
    int at = 0;
    auto put = [=] { out[at] = threadIdx.x; }; // <- here
    at = threadIdx.x;
    apply(put);
}
}
