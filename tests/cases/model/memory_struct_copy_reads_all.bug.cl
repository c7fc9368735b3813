// args: --global 32 --local 32 --buffer p=32
// expect: race
// why: Copying the neighbour's struct reads the member that it writes.
typedef struct { float x, v; int tag[6]; } Particle;
__kernel void drag(__global Particle *p)
{
    size_t g = get_global_id(0);
    Particle other = p[g ^ 1]; // <- here
    p[g].v = other.x; // <- here
}
