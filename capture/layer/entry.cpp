// The two functions by which an OpenCL loader installs a layer that OPENCL_LAYERS names.
#include "capture/layer/state.h"

#include <CL/cl_layer.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <pthread.h>

using namespace gridproof::capture;

extern "C" cl_int clGetLayerInfo(cl_layer_info name, std::size_t size, void* value, std::size_t* sizeNeeded) {
    const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (name != CL_LAYER_API_VERSION || (value && size < sizeof version))
        return CL_INVALID_VALUE;
    if (value)
        std::memcpy(value, &version, sizeof version);
    if (sizeNeeded)
        *sizeNeeded = sizeof version;
    return CL_SUCCESS;
}

extern "C" cl_int clInitLayer(cl_uint targetEntries, const cl_icd_dispatch* target, cl_uint* entries,
                              const cl_icd_dispatch** dispatch) {
    // The table ends at the last call that is hooked. A loader passes on the calls that a layer leaves null.
    constexpr cl_uint ownEntries = offsetof(cl_icd_dispatch, clCreateImageWithProperties) / sizeof(void*) + 1;
    static cl_icd_dispatch table{};

    const char* folder = std::getenv(folderVariable);
    if (!folder || !target || !entries || !dispatch || targetEntries < ownEntries || layer::state)
        return CL_INVALID_VALUE;
    std::optional<layer::Journal> journal = layer::Journal::open(folder);
    if (!journal) {
        std::fprintf(stderr, "gridproof: cannot record into %s, so this process's launches go unchecked\n", folder);
        return CL_INVALID_VALUE;
    }

    layer::next = target;
    layer::state = new layer::State(std::move(*journal));
    const auto unlock = [] { layer::state->mutex.unlock(); };
    pthread_atfork([] { layer::state->mutex.lock(); }, unlock, unlock);

    layer::hookPrograms(table);
    layer::hookMemory(table);
    layer::hookKernels(table);
    *entries = ownEntries;
    *dispatch = &table;
    return CL_SUCCESS;
}
