// args: --global 2 --local 2 --buffer flag=1 --allow same-value-writes
// expect: race
// why: One item stores the byte 1 into the second byte of the word 1.
__kernel void mark(__global int *flag)
{
    if (get_local_id(0) == 0)
        *flag = 1; // <- here
    else
        ((__global char *)flag)[1] = 1; // <- here
}
