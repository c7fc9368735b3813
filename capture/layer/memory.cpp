// Keeps the size and place of each live memory object. An argument is a buffer if its bytes are one of these handles.
#include "capture/layer/state.h"

namespace gridproof::capture::layer {
namespace {

template <typename T>
T askMemory(cl_mem memory, cl_mem_info name) {
    return ask<T>(next->clGetMemObjectInfo, memory, name);
}

std::vector<std::uint64_t> imageExtents(cl_mem image) {
    static constexpr std::pair<cl_mem_object_type, std::array<cl_image_info, 3>> dimensions[] = {
        {CL_MEM_OBJECT_IMAGE1D, {CL_IMAGE_WIDTH}},
        {CL_MEM_OBJECT_IMAGE1D_BUFFER, {CL_IMAGE_WIDTH}},
        {CL_MEM_OBJECT_IMAGE1D_ARRAY, {CL_IMAGE_WIDTH, CL_IMAGE_ARRAY_SIZE}},
        {CL_MEM_OBJECT_IMAGE2D, {CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT}},
        {CL_MEM_OBJECT_IMAGE2D_ARRAY, {CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT, CL_IMAGE_ARRAY_SIZE}},
        {CL_MEM_OBJECT_IMAGE3D, {CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT, CL_IMAGE_DEPTH}},
    };
    const auto actual = askMemory<cl_mem_object_type>(image, CL_MEM_TYPE);
    std::vector<std::uint64_t> extents;
    for (const auto& [type, names] : dimensions)
        for (const cl_image_info name : names)
            if (type == actual && name != 0)
                extents.push_back(ask<std::size_t>(next->clGetImageInfo, image, name));
    return extents;
}

void forgetMemory(cl_mem memory, void*) {
    const std::scoped_lock lock(state->mutex);
    state->memory.erase(memory);
}

void noteMemory(cl_mem memory) {
    const auto bytes = askMemory<std::size_t>(memory, CL_MEM_SIZE);
    MemoryObject object{{.bytes = bytes}, {.bytes = bytes, .extents = imageExtents(memory)}};
    cl_mem parent = askMemory<cl_mem>(memory, CL_MEM_ASSOCIATED_MEMOBJECT);
    if (!parent && !object.memory.extents.empty())
        parent = ask<cl_mem>(next->clGetImageInfo, memory, CL_IMAGE_BUFFER);
    const auto offset = askMemory<std::size_t>(memory, CL_MEM_OFFSET);
    const bool onHost = (askMemory<cl_mem_flags>(memory, CL_MEM_FLAGS) & CL_MEM_USE_HOST_PTR) != 0;
    const auto address = askMemory<std::uintptr_t>(memory, CL_MEM_HOST_PTR);
    next->clSetMemObjectDestructorCallback(memory, forgetMemory, nullptr);

    const std::scoped_lock lock(state->mutex);
    if (const auto whole = state->memory.find(parent); whole != state->memory.end()) {
        object.region.storage = whole->second.region.storage;
        object.region.start = whole->second.region.start + offset;
    } else if (onHost) {
        object.region.start = address;
    } else {
        object.region.storage = ++state->storages;
    }
    state->memory[memory] = std::move(object);
}

void noteSampler(cl_sampler sampler) {
    const std::scoped_lock lock(state->mutex);
    state->samplers.insert(sampler);
}

void* allocateShared(cl_context context, cl_svm_mem_flags flags, std::size_t bytes, cl_uint alignment) {
    void* pointer = next->clSVMAlloc(context, flags, bytes, alignment);
    if (pointer) {
        const auto start = reinterpret_cast<std::uintptr_t>(pointer);
        const std::scoped_lock lock(state->mutex);
        auto& allocations = state->sharedAllocations;
        // Any that lay here were freed through a queue.
        allocations.erase(allocations.lower_bound(start), allocations.lower_bound(start + bytes));
        allocations[start] = bytes;
    }
    return pointer;
}

void freeShared(cl_context context, void* pointer) {
    {
        const std::scoped_lock lock(state->mutex);
        state->sharedAllocations.erase(reinterpret_cast<std::uintptr_t>(pointer));
    }
    next->clSVMFree(context, pointer);
}

} // namespace

void hookMemory(cl_icd_dispatch& table) {
    using Table = cl_icd_dispatch;
    hookCreations<noteMemory, &Table::clCreateBuffer, &Table::clCreateBufferWithProperties, &Table::clCreateSubBuffer,
                  &Table::clCreateImage, &Table::clCreateImageWithProperties, &Table::clCreateImage2D,
                  &Table::clCreateImage3D, &Table::clCreatePipe, &Table::clCreateFromGLBuffer,
                  &Table::clCreateFromGLTexture, &Table::clCreateFromGLTexture2D, &Table::clCreateFromGLTexture3D,
                  &Table::clCreateFromGLRenderbuffer>(table);
    hookCreations<noteSampler, &Table::clCreateSampler, &Table::clCreateSamplerWithProperties>(table);
    table.clSVMAlloc = allocateShared;
    table.clSVMFree = freeShared;
}

} // namespace gridproof::capture::layer
