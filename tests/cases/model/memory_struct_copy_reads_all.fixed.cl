// args: --global 32 --local 32 --buffer p=32
// expect: proved
// why: Only the unchanged member is read.
typedef struct { float x, v; int tag[6]; } Particle;
__kernel void drag(__global Particle *p)
{
    size_t g = get_global_id(0);
    Particle other; other.x = p[g ^ 1].x;
    p[g].v = other.x;
}
