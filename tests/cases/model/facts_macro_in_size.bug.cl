// args: -D PER_ITEM=3 --global 'n/4' --buffer 'x=n/4*PER_ITEM' --requires 'n >= 4 && n <= 100000'
// expect: bounds
// why: The buffer is sized for three values an item, and four are stored.
__kernel void clear(__global float *x, int n)
{
    vstore4((float4)(0.0f), get_global_id(0), x); // <- here
}
