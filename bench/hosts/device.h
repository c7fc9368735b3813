// A queue on the first OpenCL device.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

static cl_context context;
static cl_command_queue queue;

static void check(cl_int status) {
    if (status != CL_SUCCESS) {
        fprintf(stderr, "OpenCL error %d\n", status);
        exit(EXIT_FAILURE);
    }
}

static void openDevice(void) {
    cl_platform_id platform;
    cl_device_id device;
    check(clGetPlatformIDs(1, &platform, NULL));
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
}

static cl_mem floats(size_t count) {
    const float one = 1;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, count * sizeof one, NULL, NULL);
    check(clEnqueueFillBuffer(queue, buffer, &one, sizeof one, 0, count * sizeof one, 0, NULL, NULL));
    return buffer;
}
