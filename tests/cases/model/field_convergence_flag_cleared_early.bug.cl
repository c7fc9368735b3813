// args: --global 64 --local 64 --buffer label=64 --allow same-value-writes
// expect: race divergence
// why: The flag is cleared for the next round while others have yet to read it.
__kernel void propagate(__global int *label)
{
    __local int own[64], changed;
    const int l = get_local_id(0);
    own[l] = label[l];
    int again;
    do {
        if (l == 0)
            changed = 0; // <- here
        barrier(CLK_LOCAL_MEM_FENCE);
        const int best = min(own[max(l - 1, 0)], own[min(l + 1, 63)]);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (best < own[l]) {
            own[l] = best;
            changed = 1;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        again = changed; // <- here
    } while (again);
    label[l] = own[l];
}
