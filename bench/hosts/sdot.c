// Prints CLBlast's dot product of two vectors of N ones.
#include "device.h"

#include <clblast_c.h>

int main(int argc, char** argv) {
    const size_t n = argc > 1 ? strtoul(argv[1], NULL, 10) : 1 << 20;
    openDevice();
    cl_mem dot = floats(1);
    check(CLBlastSdot(n, dot, 0, floats(n), 0, 1, floats(n), 0, 1, &queue, NULL));
    float result;
    check(clEnqueueReadBuffer(queue, dot, CL_TRUE, 0, sizeof result, &result, 0, NULL, NULL));
    printf("%.0f\n", result);
    return EXIT_SUCCESS;
}
