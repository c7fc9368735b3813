// args: --global 8 --local 8 --buffer row=8 --buffer place=2 --buffer out=4 --requires 'row[_] < 2 && place[_] < 4'
// expect: proved
// why: Each part of the fact holds for every element of its own buffer.
__kernel void count(__global const uint *row, __global const uint *place, __global int *out)
{
    atomic_inc(out + place[row[get_global_id(0)]]);
}
