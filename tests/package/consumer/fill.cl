#include <size.h>

// gridproof: global(SIZE) local(GROUP) buffer(out, SIZE)
__kernel void fill(__global int *out) { out[get_global_id(0)] = 0; }
