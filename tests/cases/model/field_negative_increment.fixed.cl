// args: --global n --buffer 'x=1+(n-1)*(inc < 0 ? -inc : inc)' --requires 'n >= 1 && n <= 100000 && inc != 0 && inc >= -16 && inc <= 16'
// expect: proved
// why: The start is moved for a negative increment.
__kernel void scale(__global float *x, int n, int inc, float a)
{
    const int i = get_global_id(0);
    const int first = inc < 0 ? (1 - n) * inc : 0;
    x[first + i * inc] *= a;
}
