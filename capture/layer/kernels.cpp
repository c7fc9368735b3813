// Keeps each kernel's arguments as the host sets them, and records them with the NDRange at each launch.
#include "capture/layer/state.h"

#include <algorithm>
#include <cstring>

namespace gridproof::capture::layer {
namespace {

void noteKernel(cl_kernel handle) {
    Kernel kernel;
    kernel.launch.kernel = askText(next->clGetKernelInfo, handle, CL_KERNEL_FUNCTION_NAME);
    const std::scoped_lock lock(state->mutex);
    state->kernels[handle] = std::move(kernel);
}

cl_int createKernels(cl_program program, cl_uint capacity, cl_kernel* kernels, cl_uint* created) {
    cl_uint ownCount = 0;
    cl_uint* count = created ? created : &ownCount;
    const cl_int status = next->clCreateKernelsInProgram(program, capacity, kernels, count);
    if (status == CL_SUCCESS && kernels)
        std::for_each_n(kernels, *count, noteKernel);
    return status;
}

cl_kernel cloneKernel(cl_kernel original, cl_int* error) {
    cl_kernel clone = next->clCloneKernel(original, error);
    if (clone) {
        const std::scoped_lock lock(state->mutex);
        (state->kernels[clone] = Kernel(state->kernels[original])).references = 1;
    }
    return clone;
}

void addReferences(cl_kernel handle, int change) {
    const std::scoped_lock lock(state->mutex);
    const auto kernel = state->kernels.find(handle);
    if (kernel == state->kernels.end())
        return;
    kernel->second.references += change;
    if (kernel->second.references == 0)
        state->kernels.erase(kernel);
}

cl_int retainKernel(cl_kernel kernel) {
    addReferences(kernel, 1);
    return next->clRetainKernel(kernel);
}

cl_int releaseKernel(cl_kernel kernel) {
    addReferences(kernel, -1);
    return next->clReleaseKernel(kernel);
}

void setArgument(cl_kernel handle, cl_uint index, Argument argument, Region region = {}) {
    Kernel& kernel = state->kernels[handle];
    if (index >= kernel.regions.size()) {
        kernel.regions.resize(index + 1);
        kernel.launch.arguments.resize(index + 1);
    }
    kernel.launch.arguments[index] = std::move(argument);
    kernel.regions[index] = region;
}

cl_int setValue(cl_kernel kernel, cl_uint index, std::size_t size, const void* value) {
    const cl_int status = next->clSetKernelArg(kernel, index, size, value);
    if (status != CL_SUCCESS)
        return status;
    void* handle = nullptr;
    if (value && size == sizeof handle)
        std::memcpy(static_cast<void*>(&handle), value, size);

    const std::scoped_lock lock(state->mutex);
    if (!value)
        setArgument(kernel, index, SizeOnly{size});
    else if (const auto object = state->memory.find(static_cast<cl_mem>(handle)); object != state->memory.end())
        setArgument(kernel, index, object->second.memory, object->second.region);
    else if (state->samplers.contains(static_cast<cl_sampler>(handle)))
        setArgument(kernel, index, Sampler{});
    else
        setArgument(kernel, index, Value{{static_cast<const char*>(value), size}});
    return status;
}

cl_int setSharedPointer(cl_kernel kernel, cl_uint index, const void* pointer) {
    const cl_int status = next->clSetKernelArgSVMPointer(kernel, index, pointer);
    if (status != CL_SUCCESS)
        return status;
    const auto address = reinterpret_cast<std::uintptr_t>(pointer);
    const std::scoped_lock lock(state->mutex);
    const auto after = state->sharedAllocations.upper_bound(address);
    const auto [start, bytes] = after == state->sharedAllocations.begin()
                                    ? std::pair<const std::uintptr_t, std::uint64_t>{}
                                    : *std::prev(after);
    if (!pointer)
        setArgument(kernel, index, SizeOnly{sizeof pointer});
    else if (address >= start + bytes)
        setArgument(kernel, index, Unset{});
    else // A pointer into the middle may be indexed backwards, so no size from it onwards would be the truth.
        setArgument(kernel, index, Memory{address == start ? std::optional(bytes) : std::nullopt},
                    {0, address, start + bytes - address});
    return status;
}

/// One sweep over the arguments in address order.
void markOverlaps(Kernel& kernel) {
    const std::vector<Region>& regions = kernel.regions;
    std::vector<std::size_t> order;
    for (std::size_t index = 0; index < regions.size(); ++index)
        if (std::holds_alternative<Memory>(kernel.launch.arguments[index]))
            order.push_back(index);
    std::ranges::sort(
        order, {}, [&](std::size_t index) { return std::tuple(regions[index].storage, regions[index].start, index); });
    std::size_t first = 0;
    std::uint64_t end = 0;
    for (const std::size_t index : order) {
        const Region& region = regions[index];
        std::optional<Overlap>& overlap = std::get<Memory>(kernel.launch.arguments[index]).overlap;
        if (region.storage == regions[first].storage && region.start < end) {
            overlap = Overlap{first, region.start - regions[first].start};
            end = std::max(end, region.start + region.bytes);
        } else {
            overlap.reset();
            first = index;
            end = region.start + region.bytes;
        }
    }
}

struct Range {
    cl_uint dimensions = 1;
    const std::size_t* offset = nullptr;
    const std::size_t* global = nullptr;
    const std::size_t* local = nullptr;
};

DeviceChoices askDevice(cl_kernel kernel, cl_device_id device, const Range& range) {
    DeviceChoices choices;
    if (!range.local)
        choices.largestGroup =
            ask<std::size_t>(next->clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_WORK_GROUP_SIZE);
    // A driver without sub-groups may have no such entry point.
    else if (ask<cl_uint>(next->clGetDeviceInfo, device, CL_DEVICE_MAX_NUM_SUB_GROUPS) != 0)
        choices.subGroupSize =
            ask<std::size_t>(next->clGetKernelSubGroupInfo, kernel, device, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE,
                             range.dimensions * sizeof(std::size_t), range.local);
    return choices;
}

std::uint64_t* record(cl_kernel handle, cl_device_id device, const Range& range) {
    const std::scoped_lock lock(state->mutex);
    Kernel& kernel = state->kernels[handle];
    Launch& launch = kernel.launch;
    if (kernel.device != device) {
        kernel.device = device;
        launch.program = programDigest(ask<cl_program>(next->clGetKernelInfo, handle, CL_KERNEL_PROGRAM), device);
        launch.device = state->journal.add(Device{askText(next->clGetDeviceInfo, device, CL_DEVICE_VERSION),
                                                  askText(next->clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS)});
    }
    const auto copy = [&](std::vector<std::uint64_t>& to, const std::size_t* from) {
        to.assign(from, from ? from + range.dimensions : from);
    };
    copy(launch.global, range.global);
    copy(launch.local, range.local);
    copy(launch.offset, range.offset);
    if (std::ranges::count(launch.offset, 0) == range.dimensions)
        launch.offset.clear();
    markOverlaps(kernel);
    return state->journal.count(launch, [&] { return askDevice(handle, device, range); });
}

/// The launch is recorded first, because it may crash the process before the call returns.
cl_int recordAround(cl_kernel kernel, cl_device_id device, const Range& range, auto enqueue) {
    if (!kernel || !device || !range.global || range.dimensions < 1 || range.dimensions > 3 ||
        std::count(range.global, range.global + range.dimensions, 0) != 0) {
        state->journal.countIdle();
        return enqueue();
    }
    std::uint64_t* counter = record(kernel, device, range);
    const cl_int status = enqueue();
    if (status != CL_SUCCESS)
        state->journal.retract(counter);
    return status;
}

cl_device_id deviceOf(cl_command_queue queue) {
    return ask<cl_device_id>(next->clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE);
}

cl_int enqueueRange(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const std::size_t* offset,
                    const std::size_t* global, const std::size_t* local, cl_uint waits, const cl_event* waitList,
                    cl_event* event) {
    return recordAround(kernel, deviceOf(queue), {dimensions, offset, global, local}, [&] {
        return next->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, waits, waitList, event);
    });
}

cl_int enqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint waits, const cl_event* waitList, cl_event* event) {
    const std::size_t one = 1;
    return recordAround(kernel, deviceOf(queue), {1, nullptr, &one, &one},
                        [&] { return next->clEnqueueTask(queue, kernel, waits, waitList, event); });
}

constexpr const char* commandRangeName = "clCommandNDRangeKernelKHR";

/// A launch in a command buffer counts once, when it is recorded there. The extension's types differ between its
/// revisions, and are all pointers.
cl_int commandRange(void* commands, cl_command_queue queue, const void* properties, cl_kernel kernel,
                    cl_uint dimensions, const std::size_t* offset, const std::size_t* global, const std::size_t* local,
                    cl_uint waits, const void* waitList, void* point, void* handle) {
    const auto devices = askList<cl_device_id>(
        next->clGetContextInfo, ask<cl_context>(next->clGetKernelInfo, kernel, CL_KERNEL_CONTEXT), CL_CONTEXT_DEVICES);
    if (devices.empty())
        return CL_INVALID_KERNEL;
    cl_device_id device = queue ? deviceOf(queue) : devices.front();
    const auto real = reinterpret_cast<decltype(&commandRange)>(next->clGetExtensionFunctionAddressForPlatform(
        ask<cl_platform_id>(next->clGetDeviceInfo, devices.front(), CL_DEVICE_PLATFORM), commandRangeName));
    if (!real)
        return CL_INVALID_OPERATION;
    return recordAround(kernel, device, {dimensions, offset, global, local}, [&] {
        return real(commands, queue, properties, kernel, dimensions, offset, global, local, waits, waitList, point,
                    handle);
    });
}

void* extensionFunction(cl_platform_id platform, const char* name) {
    void* real = next->clGetExtensionFunctionAddressForPlatform(platform, name);
    return real && std::strcmp(name, commandRangeName) == 0 ? reinterpret_cast<void*>(commandRange) : real;
}

} // namespace

void hookKernels(cl_icd_dispatch& table) {
    hookCreations<noteKernel, &cl_icd_dispatch::clCreateKernel>(table);
    table.clCreateKernelsInProgram = createKernels;
    table.clCloneKernel = cloneKernel;
    table.clRetainKernel = retainKernel;
    table.clReleaseKernel = releaseKernel;
    table.clSetKernelArg = setValue;
    table.clSetKernelArgSVMPointer = setSharedPointer;
    table.clEnqueueNDRangeKernel = enqueueRange;
    table.clEnqueueTask = enqueueTask;
    table.clGetExtensionFunctionAddressForPlatform = extensionFunction;
}

} // namespace gridproof::capture::layer
