// args: --let n --let nodes --global n --buffer edges=n --buffer degree=nodes --requires 'n >= 1 && n <= 100000 && nodes >= 1' --requires 'edges[_].from < nodes'
// expect: bounds
// why: Only one end of each edge is known to be a node.
typedef struct { uint from, to; float weight; } Edge;
__kernel void degrees(__global const Edge *edges, __global int *degree)
{
    const Edge e = edges[get_global_id(0)];
    atomic_inc(degree + e.from);
    atomic_inc(degree + e.to); // <- here
}
