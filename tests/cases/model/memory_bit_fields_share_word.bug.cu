// args: --grid 1 --block 2 --buffer flags=1
// expect: race
// why: Adjacent bit-fields are one location.
struct Flags {
    unsigned seen : 1, done : 1;
};
__global__ void mark(Flags *flags)
{
    if (threadIdx.x == 0)
        flags->seen = 1; // <- here
    else
        flags->done = 1; // <- here
}
