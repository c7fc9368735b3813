// args: --let n --global n --buffer next=n --buffer out=n --requires 'n >= 1 && n <= 100000 && next[_] >= -1 && next[_] < n'
// expect: bounds
// why: The end mark -1 is followed.
__kernel void depth(__global const int *next, __global int *out)
{
    int steps = 0;
    for (int at = get_global_id(0); at != 0 && steps < 1000; at = next[at]) // <- here
        steps++;
    out[get_global_id(0)] = steps;
}
