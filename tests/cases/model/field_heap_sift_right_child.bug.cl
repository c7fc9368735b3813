// args: --global 64 --local 64 --buffer 'heaps=64*size' --requires 'size >= 1 && size <= 1024'
// expect: bounds
// why: The right child is read without a test.
__kernel void sift_down(__global float *heaps, int size)
{
    __global float *h = heaps + get_global_id(0) * size;
    int at = 0;
    while (2 * at + 1 < size) {
        int child = 2 * at + 1;
        if (h[child + 1] > h[child]) // <- here
            child++;
        if (h[at] >= h[child])
            break;
        const float t = h[at];
        h[at] = h[child];
        h[child] = t;
        at = child;
    }
}
