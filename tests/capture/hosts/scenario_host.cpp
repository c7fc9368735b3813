// An OpenCL host that uses the API in the way that its argument names.
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_ext.h>

#include <csignal>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>
#include <thread>
#include <vector>

namespace {

cl_platform_id platform;
cl_device_id device;
cl_context context;
cl_command_queue queue;

constexpr auto fillSource = "__kernel void fill(__global int *out, int n, int value) {\n"
                            "    if (get_global_id(0) < n) out[get_global_id(0)] = value;\n}\n";
constexpr auto shiftSource = "__kernel void shift(__global int *to, __global int *from) {\n"
                             "    to[get_global_id(0)] = from[get_global_id(0)];\n}\n";

void check(cl_int status) {
    if (status != CL_SUCCESS) {
        std::fprintf(stderr, "OpenCL error %d\n", status);
        std::exit(70);
    }
}

cl_program create(const char* source) { return clCreateProgramWithSource(context, 1, &source, nullptr, nullptr); }

cl_program build(cl_program program, const char* options = "") {
    check(clBuildProgram(program, 0, nullptr, options, nullptr, nullptr));
    return program;
}

cl_kernel kernelOf(cl_program program) {
    cl_kernel kernel = nullptr;
    check(clCreateKernelsInProgram(program, 1, &kernel, nullptr));
    clReleaseProgram(program);
    return kernel;
}

cl_kernel kernelOf(const char* source, const char* options = "") { return kernelOf(build(create(source), options)); }

cl_mem integers(std::size_t count, void* host = nullptr) {
    return clCreateBuffer(context, host ? CL_MEM_USE_HOST_PTR : CL_MEM_READ_WRITE, count * 4, host, nullptr);
}

template <typename... Values>
cl_kernel with(cl_kernel kernel, const Values&... values) {
    cl_uint index = 0;
    // NOLINTNEXTLINE(bugprone-*): a value may be a handle.
    (check(clSetKernelArg(kernel, index++, sizeof(Values), &values)), ...);
    return kernel;
}

/// A local size of 0 is left to the driver.
void launch(cl_kernel kernel, std::size_t global, std::size_t local = 8) {
    check(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &global, local ? &local : nullptr, 0, nullptr, nullptr));
    check(clFinish(queue));
}

void repeats() {
    cl_program program = build(create(fillSource));
    for (int round = 0; round < 100; ++round) {
        cl_mem out = integers(64);
        cl_kernel kernel = clCreateKernel(program, "fill", nullptr);
        launch(with(kernel, out, 64, round), 64);
        launch(with(kernel, out, 60, 0), 64);
        clReleaseKernel(kernel);
        clReleaseMemObject(out);
    }
}

void sizes() {
    cl_kernel kernel = kernelOf(fillSource);
    for (const int n : {70, 1000, 333})
        launch(with(kernel, integers(n), n, 7), (n + 63) / 64 * 64, 64);
}

void threads() {
    cl_kernel original = with(kernelOf(fillSource), integers(64), 64, 0);
    std::vector<std::jthread> workers;
    for (const std::size_t global : {8, 16, 16, 32})
        workers.emplace_back([global, clone = clCloneKernel(original, nullptr)] {
            for (int round = 0; round < 50; ++round)
                launch(clone, global);
        });
}

void crash() {
    cl_kernel kernel = with(kernelOf(fillSource), integers(8), 1 << 28, 0);
    const std::size_t global = 1 << 28, local = 8;
    cl_event never = clCreateUserEvent(context, nullptr);
    check(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &global, &local, 1, &never, nullptr));
    std::raise(SIGKILL);
}

void refused() {
    cl_kernel kernel = with(kernelOf(fillSource), integers(64), 64, 0);
    const std::size_t huge = 1 << 24;
    std::printf("%d\n", clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &huge, &huge, 0, nullptr, nullptr));
    check(clEnqueueTask(queue, kernel, 0, nullptr, nullptr));
    check(clFinish(queue));
}

void overlaps() {
    cl_kernel kernel = kernelOf(shiftSource);
    cl_mem whole = integers(1024);
    const auto part = [&](std::size_t first) {
        const cl_buffer_region region{first * 4, 512 * sizeof(int)};
        return clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr);
    };
    launch(with(kernel, part(0), part(512)), 512);
    launch(with(kernel, part(256), part(0)), 512);
    launch(with(kernel, whole, whole), 512);
    alignas(4096) static int host[1024];
    launch(with(kernel, integers(256, host), integers(256, host + 128)), 256);
}

void sharedMemory() {
    cl_kernel kernel = kernelOf(shiftSource);
    int* first = static_cast<int*>(clSVMAlloc(context, CL_MEM_READ_WRITE, 64 * sizeof(int), 0));
    check(clSetKernelArgSVMPointer(kernel, 0, first));
    check(clSetKernelArgSVMPointer(kernel, 1, clSVMAlloc(context, CL_MEM_READ_WRITE, 64 * sizeof(int), 0)));
    launch(kernel, 64);
    check(clSetKernelArgSVMPointer(kernel, 1, first + 1));
    launch(kernel, 32);
}

void arguments() {
    cl_kernel kernel = kernelOf(R"(
        typedef struct { char tag; long count; short steps[2]; } Shape;
        __kernel void mixed(__global int *out, __global int *absent, Shape shape, int2 origin, float scale,
                            __write_only image2d_t image, sampler_t sampler, __local int *scratch) {
            int i = get_global_id(0);
            scratch[get_local_id(0)] = 0;
            if (absent) absent[0] = i;
            if (i < shape.count) out[3 * i + shape.steps[1] + origin.y] = shape.tag;
            if (scale > 3) out[0] = i;
            write_imagef(image, (int2)(i, 2), 0);
        })");
    struct Shape {
        cl_char tag;
        cl_long count;
        cl_short steps[2];
    };
    const cl_image_format format{CL_RGBA, CL_FLOAT};
    const cl_image_desc extents{CL_MEM_OBJECT_IMAGE2D, 16, 3};
    with(kernel, integers(32), cl_mem{}, Shape{'a', 10, {1, -3}}, cl_int2{{0, 3}}, 2.5F,
         clCreateImage(context, CL_MEM_WRITE_ONLY, &format, &extents, nullptr, nullptr),
         clCreateSampler(context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, nullptr));
    check(clSetKernelArg(kernel, 7, 8 * sizeof(int), nullptr));
    launch(kernel, 16);
}

void openLocalSize() {
    cl_kernel kernel =
        kernelOf("__kernel void stage(__global int *out) {\n    __local int tile[16];\n"
                 "    tile[get_local_id(0) % 16] = 1;\n    out[get_global_id(0)] = tile[get_local_id(0) % 16];\n}");
    launch(with(kernel, integers(64)), 16, 0);
    launch(kernel, 64, 0);
}

/// The comments describe a correct launch, and the host makes another.
void annotated() {
    launch(with(kernelOf("#ifndef STEP\n#define STEP 0\n#endif\n// gridproof: define(STEP, 1) global(8)\n"
                         "__kernel void put(__global int *out) { out[get_global_id(0) * STEP] = 1; }"),
                integers(8)),
           8);
    launch(with(kernelOf("// gridproof: offset(8)\n"
                         "__kernel void low(__global int *out) { if (get_global_id(0) < 8) out[0]++; }"),
                integers(1)),
           8);
}

void headers() {
    std::filesystem::create_directories("gone/include");
    std::ofstream("gone/include/step.h") << "#include \"../factor.h\"\n#define STEP (FACTOR * SCALE)\n";
    std::ofstream("gone/factor.h") << "#define FACTOR 2\n";
    std::ofstream("spread.cl") << "#include <step.h>\n#ifdef cl_khr_gl_msaa_sharing\n#error\n#endif\n"
                                  "__kernel void spread(__global int *out) { out[get_global_id(0) * STEP] = 1; }\n";
    cl_kernel kernel = kernelOf("#include \"spread.cl\"\n", "-I gone/include -D SCALE=3 -cl-mad-enable");
    std::filesystem::remove_all("gone");
    std::filesystem::remove("spread.cl");
    launch(with(kernel, integers(7 * 6 + 1)), 8);
}

void linked() {
    cl_program header = create("#ifndef PLACE_H\n#define PLACE_H\ntypedef struct { int at; } Place;\n"
                               "Place place(int i);\n#endif\n");
    const char* name = "place.h";
    const auto compile = [&](const char* source, const char* options) {
        cl_program program = create(source);
        check(clCompileProgram(program, 0, nullptr, options, 1, &header, &name, nullptr, nullptr));
        return program;
    };
    cl_program caller = compile("#include \"place.h\"\n#define STEP 5\n"
                                "__kernel void put(__global int *out) { out[place(get_global_id(0)).at] = STEP; }",
                                "");
    for (const char* options : {"-DSTEP=1", ""}) {
        const cl_program parts[]{caller, compile("#include \"place.h\"\n#ifndef STEP\n#define STEP 0\n#endif\n"
                                                 "Place place(int i) { Place p = {i * STEP}; return p; }",
                                                 options)};
        cl_program whole = clLinkProgram(context, 0, nullptr, "", 2, parts, nullptr, nullptr, nullptr);
        launch(with(kernelOf(whole), integers(64)), 8);
    }
}

/// Builds from source in its first run, and from the file `binary` ever after.
void cachedBinary() {
    if (!std::filesystem::exists("binary")) {
        cl_program program = build(create(fillSource));
        std::size_t size = 0;
        check(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr));
        std::string bytes(size, 0);
        char* target = bytes.data();
        check(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof target, static_cast<void*>(&target), nullptr));
        std::ofstream("binary") << bytes;
    }
    const std::string bytes = (std::ostringstream() << std::ifstream("binary").rdbuf()).str();
    const std::size_t size = bytes.size();
    const auto* start = reinterpret_cast<const unsigned char*>(bytes.data());
    cl_program loaded = clCreateProgramWithBinary(context, 1, &device, &size, &start, nullptr, nullptr);
    launch(with(kernelOf(build(loaded)), integers(64), 64, 0), 64);
}

void commandBuffer() {
    const auto create = reinterpret_cast<clCreateCommandBufferKHR_fn>(
        clGetExtensionFunctionAddressForPlatform(platform, "clCreateCommandBufferKHR"));
    const auto record = reinterpret_cast<clCommandNDRangeKernelKHR_fn>(
        clGetExtensionFunctionAddressForPlatform(platform, "clCommandNDRangeKernelKHR"));
    const std::size_t global = 64, local = 8;
    check(record(create(1, &queue, nullptr, nullptr), nullptr, nullptr, with(kernelOf(fillSource), integers(63), 64, 0),
                 1, nullptr, &global, &local, 0, nullptr, nullptr, nullptr));
}

} // namespace

int main(int count, char** words) {
    const std::map<std::string, void (*)()> scenarios{
        {"repeats", repeats},
        {"sizes", sizes},
        {"threads", threads},
        {"crash", crash},
        {"refused", refused},
        {"overlaps", overlaps},
        {"shared-memory", sharedMemory},
        {"arguments", arguments},
        {"open-local-size", openLocalSize},
        {"annotated", annotated},
        {"headers", headers},
        {"linked", linked},
        {"cached-binary", cachedBinary},
        {"command-buffer", commandBuffer},
    };
    if (count != 2 || !scenarios.contains(words[1]))
        return 64;
    check(clGetPlatformIDs(1, &platform, nullptr));
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr));
    context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    queue = clCreateCommandQueue(context, device, 0, nullptr);
    scenarios.at(words[1])();
    return 0;
}
