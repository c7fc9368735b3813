// args: --global n --buffer 'x=1+(n-1)*(inc < 0 ? -inc : inc)' --requires 'n >= 1 && n <= 100000 && inc != 0 && inc >= -16 && inc <= 16'
// expect: bounds
// why: A negative increment must start from the far end.
__kernel void scale(__global float *x, int n, int inc, float a)
{
    const int i = get_global_id(0);
    const int first = 0;
    x[first + i * inc] *= a; // <- here
}
