// Makes one launch N times. Prints the microseconds that this thread spends to set the arguments and enqueue it, and
// the kilobytes by which the heap grows meanwhile.
#include "device.h"

#include <malloc.h>
#include <time.h>

static const char* source = "__kernel void add(__global float *sum, __global float *a, __global float *b, int n) {\n"
                            "    size_t i = get_global_id(0);\n"
                            "    if (i < n) sum[i] = a[i] + b[i];\n}\n";

static double microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1e6 + now.tv_nsec / 1e3;
}

static double heapKilobytes(void) {
    const struct mallinfo2 heap = mallinfo2();
    return (heap.uordblks + heap.hblkhd) / 1024.0;
}

int main(int argc, char** argv) {
    const int launches = argc > 1 ? atoi(argv[1]) : 1000, batch = 100, n = 64;
    const size_t size = n;
    openDevice();
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    check(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "add", NULL);
    const cl_mem buffers[] = {floats(n), floats(n), floats(n)};

    double spent = 0, heap = 0;
    // The first batch compiles the kernel, and does not count.
    for (int done = -batch; done < launches; done += batch) {
        if (done == 0)
            spent = 0, heap = heapKilobytes();
        spent -= microseconds();
        for (int launch = 0; launch < batch; ++launch) {
            for (cl_uint index = 0; index < 3; ++index)
                clSetKernelArg(kernel, index, sizeof(cl_mem), &buffers[index]);
            clSetKernelArg(kernel, 3, sizeof n, &n);
            check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &size, &size, 0, NULL, NULL));
        }
        spent += microseconds();
        check(clFinish(queue));
    }
    printf("%f %f\n", spent / launches, heapKilobytes() - heap);
    return EXIT_SUCCESS;
}
