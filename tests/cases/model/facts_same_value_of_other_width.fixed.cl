// args: --global 2 --local 2 --buffer flag=1 --allow same-value-writes
// expect: proved
// why: Both store the word 1.
__kernel void mark(__global int *flag)
{
    if (get_local_id(0) == 0)
        *flag = 1;
    else
        *flag = 1;
}
