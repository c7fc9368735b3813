// args: --grid 1 --block 32 --buffer x=32 --buffer out=32
// expect: bounds
// why: A 32-bit number can have ten digits.
__global__ void digit_sums(const unsigned *x, int *out)
{
    char digits[9];
    int count = 0;
    for (unsigned v = x[threadIdx.x]; v != 0; v /= 10)
        digits[count++] = v % 10; // <- here
    int sum = 0;
    while (count > 0)
        sum = 3 * sum + digits[--count];
    out[threadIdx.x] = sum;
}
