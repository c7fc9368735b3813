// Scans N numbers (default: 250) block by block, and adds up the blocks' totals.
//
// It sizes the totals for groups of 128 and launches groups of 64. With -DREPAIRED the two agree.
//
//     cc scan.c -o scan -lOpenCL && gridproof run -- ./scan
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

#define GROUP_SIZE 64
#ifdef REPAIRED
#define ITEMS_PER_TOTAL GROUP_SIZE
#else
#define ITEMS_PER_TOTAL 128
#endif

static const char* source = "__kernel void scan(__global int *data, __global int *totals, __local int *sums, uint n)\n"
                            "{\n"
                            "    uint i = get_global_id(0), lane = get_local_id(0), width = get_local_size(0);\n"
                            "    sums[lane] = i < n ? data[i] : 0;\n"
                            "    for (uint step = 1; step < width; step *= 2) {\n"
                            "        barrier(CLK_LOCAL_MEM_FENCE);\n"
                            "        int before = lane >= step ? sums[lane - step] : 0;\n"
                            "        barrier(CLK_LOCAL_MEM_FENCE);\n"
                            "        sums[lane] += before;\n"
                            "    }\n"
                            "    if (i < n)\n"
                            "        data[i] = sums[lane];\n"
                            "    if (lane == width - 1)\n"
                            "        totals[get_group_id(0)] = sums[lane];\n"
                            "}\n";

static void check(cl_int status, const char* step) {
    if (status != CL_SUCCESS) {
        fprintf(stderr, "%s failed with error %d\n", step, status);
        exit(EXIT_FAILURE);
    }
}

int main(int argc, char** argv) {
    const cl_uint n = argc > 1 ? (cl_uint)strtoul(argv[1], NULL, 10) : 250;
    const size_t local = GROUP_SIZE;
    const size_t global = (n + local - 1) / local * local;
    const size_t blocks = (n + ITEMS_PER_TOTAL - 1) / ITEMS_PER_TOTAL;

    cl_platform_id platform;
    cl_device_id device;
    cl_int status;
    check(clGetPlatformIDs(1, &platform, NULL), "finding a platform");
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "finding a device");
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "making a context");
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
    check(status, "making a queue");
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    check(clBuildProgram(program, 1, &device, "", NULL, NULL), "building");
    cl_kernel kernel = clCreateKernel(program, "scan", NULL);

    const cl_int one = 1;
    cl_mem data = clCreateBuffer(context, CL_MEM_READ_WRITE, n * sizeof(cl_int), NULL, NULL);
    cl_mem totals = clCreateBuffer(context, CL_MEM_READ_WRITE, blocks * sizeof(cl_int), NULL, NULL);
    check(clEnqueueFillBuffer(queue, data, &one, sizeof one, 0, n * sizeof(cl_int), 0, NULL, NULL), "filling");
    clSetKernelArg(kernel, 0, sizeof(cl_mem), (const void*)&data);
    clSetKernelArg(kernel, 1, sizeof(cl_mem), (const void*)&totals);
    clSetKernelArg(kernel, 2, local * sizeof(cl_int), NULL);
    clSetKernelArg(kernel, 3, sizeof n, &n);
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL), "launching");

    long sum = 0;
    for (size_t block = 0; block < blocks; ++block) {
        cl_int total;
        check(clEnqueueReadBuffer(queue, totals, CL_TRUE, block * sizeof total, sizeof total, &total, 0, NULL, NULL),
              "reading");
        sum += total;
    }
    printf("the sum of %u ones is %ld\n", n, sum);
    return EXIT_SUCCESS;
}
