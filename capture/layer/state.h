// The layer's view of the host: the OpenCL objects that it has made, and the driver behind them.
//
// Every hook passes its call on unchanged and returns the driver's answer. The lock is never held across a call that
// the host made, since a driver may block in it or call the host back.
#pragma once

#include "capture/layer/journal.h"

#include <CL/cl_icd.h>

#include <array>
#include <map>
#include <memory>
#include <mutex>

namespace gridproof::capture::layer {

/// Where a memory object lies.
struct Region {
    /// Tells allocations apart. 0 is the host's address space, which host-pointer buffers and SVM share.
    std::uint64_t storage = 0;
    std::uint64_t start = 0;
    std::uint64_t bytes = 0;
};

struct MemoryObject {
    Region region;
    Memory memory;
};

struct Kernel {
    std::uint64_t references = 1;
    cl_device_id device = nullptr; ///< Of its last launch, for which `launch` has the digests.
    Launch launch;
    std::vector<Region> regions; ///< One for each argument, empty unless that is memory.
};

/// What a program handle was last built from. The null device stands for all that have no entry.
using Builds = std::map<cl_device_id, const std::pair<const Digest, Program>*>;

struct State {
    explicit State(Journal journal) : journal(std::move(journal)) {}

    std::mutex mutex;
    Journal journal;
    std::map<Digest, Program> programs;
    /// A kernel outlives the release of its program, so an entry stays until the driver hands out that handle again.
    std::unordered_map<cl_program, Builds> builds;
    std::unordered_map<cl_kernel, Kernel> kernels;
    std::unordered_map<cl_mem, MemoryObject> memory;
    std::unordered_set<cl_sampler> samplers;
    std::map<std::uintptr_t, std::uint64_t> sharedAllocations; ///< Their sizes, by address.
    std::uint64_t storages = 0;
};

/// The next layer, or the loader.
inline const cl_icd_dispatch* next = nullptr;

/// Never destroyed: hosts call OpenCL from their own destructors at exit.
inline State* state = nullptr;

/// `ask<cl_uint>(next->clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS)`; zero if the driver does not answer.
template <typename T>
T ask(auto query, auto... arguments) {
    T value{};
    query(arguments..., sizeof value, &value, nullptr); // NOLINT(bugprone-*): T may be a handle
    return value;
}

template <typename T>
std::vector<T> askList(auto query, auto... arguments) {
    std::size_t bytes = 0;
    query(arguments..., 0, nullptr, &bytes);
    std::vector<T> items(bytes / sizeof(T));           // NOLINT(bugprone-*)
    query(arguments..., bytes, items.data(), nullptr); // NOLINT(bugprone-*)
    return items;
}

std::string askText(auto query, auto... arguments) {
    std::vector<char> text = askList<char>(query, arguments...);
    text.push_back('\0');
    return text.data();
}

/// The hook for a call that makes an object: `Creation<&cl_icd_dispatch::clCreateBuffer, note>::call`.
template <auto Entry, auto Note, typename = std::remove_cvref_t<decltype(next->*Entry)>>
struct Creation;

template <auto Entry, auto Note, typename Handle, typename... Arguments>
struct Creation<Entry, Note, Handle (*)(Arguments...)> {
    static Handle call(Arguments... arguments) {
        Handle handle = (next->*Entry)(arguments...);
        if (handle)
            Note(handle);
        return handle;
    }
};

template <auto Note, auto... Entries>
void hookCreations(cl_icd_dispatch& table) {
    ((table.*Entries = Creation<Entries, Note>::call), ...);
}

void hookPrograms(cl_icd_dispatch& table);
void hookMemory(cl_icd_dispatch& table);
void hookKernels(cl_icd_dispatch& table);

/// 0 if the layer did not see it built. The caller holds the lock.
Digest programDigest(cl_program program, cl_device_id device);

} // namespace gridproof::capture::layer
