// args: --global n --let n --buffer left=nodes --buffer right=nodes --buffer out=n --requires 'n >= 1 && n <= 4096 && nodes >= 1 && nodes <= 100000'
// expect: bounds
// why: The test leaves room for one push, and two follow.
__kernel void count_nodes(__global const uint *left, __global const uint *right, __global int *out, uint nodes)
{
    uint stack[4];
    int top = 0, seen = 0;
    stack[top++] = 0;
    while (top > 0 && seen < 1000) {
        const uint node = stack[--top];
        seen++;
        if (node >= nodes || top >= 4)
            continue;
        stack[top++] = left[node];
        stack[top++] = right[node]; // <- here
    }
    out[get_global_id(0)] = seen;
}
