// args: --grid 1 --block 2 --buffer flags=1
// expect: proved
// why: Whole members are separate.
struct Flags {
    unsigned seen, done;
};
__global__ void mark(Flags *flags)
{
    if (threadIdx.x == 0)
        flags->seen = 1;
    else
        flags->done = 1;
}
