// Follows each program from its source, through building, compiling and linking, to the binaries that the host keeps.
#include "capture/layer/headers.h"
#include "capture/layer/state.h"

#include <filesystem>
#include <span>

namespace gridproof::capture::layer {
namespace {

using Callback = void (*)(cl_program, void*);
using Build = Builds::mapped_type;

Build findBuild(cl_program program, cl_device_id device) {
    const Builds& builds = state->builds[program];
    auto found = builds.find(device);
    if (found == builds.end())
        found = builds.find(nullptr);
    return found == builds.end() ? nullptr : found->second;
}

Build intern(const Program& program) {
    return &*state->programs.try_emplace(state->journal.add(program), program).first;
}

Build withoutSource(const char* origin, Digest binary = 0) {
    return intern(Program{{Part{.binary = binary, .origin = origin}}});
}

void noteSource(cl_program program) {
    const std::scoped_lock lock(state->mutex);
    state->builds.erase(program);
}

void noteWithoutSource(cl_program program, const char* origin) {
    const std::scoped_lock lock(state->mutex);
    state->builds[program] = {{nullptr, withoutSource(origin)}};
}

void noteIntermediate(cl_program program) { noteWithoutSource(program, "SPIR-V"); }

void noteBuiltIn(cl_program program) { noteWithoutSource(program, "the device's built-in kernels"); }

Digest binaryDigest(const unsigned char* binary, std::size_t bytes) {
    return digestOf({reinterpret_cast<const char*>(binary), bytes});
}

cl_program createWithBinary(cl_context context, cl_uint count, const cl_device_id* devices, const std::size_t* sizes,
                            const unsigned char** binaries, cl_int* statuses, cl_int* error) {
    cl_program program = next->clCreateProgramWithBinary(context, count, devices, sizes, binaries, statuses, error);
    if (program) {
        const std::scoped_lock lock(state->mutex);
        Builds& builds = state->builds[program] = {};
        for (cl_uint index = 0; index < count; ++index)
            builds[nullptr] = builds[devices[index]] =
                withoutSource("a binary", binaryDigest(binaries[index], sizes[index]));
    }
    return program;
}

std::string sourceOf(cl_program program) { return askText(next->clGetProgramInfo, program, CL_PROGRAM_SOURCE); }

/// The build is noted first, because its callback may already launch a kernel.
cl_int noteBuild(cl_program program, std::span<const cl_device_id> devices, const char* options,
                 std::vector<File> embedded, const std::function<cl_int()>& build) {
    std::error_code error;
    Part part{.source = sourceOf(program),
              .options = options ? options : "",
              .folder = std::filesystem::current_path(error),
              .embedded = std::move(embedded)};
    part.headers = readHeaders(part);

    std::unique_lock lock(state->mutex);
    const Builds before = state->builds[program];
    const Build known = findBuild(program, nullptr);
    if (!part.source.empty() && (!known || known->second.parts.front().origin.empty())) {
        Builds& builds = state->builds[program];
        const Build built = intern(Program{{std::move(part)}});
        if (devices.empty())
            builds.clear();
        else if (known) // The devices that it leaves out keep their earlier build.
            for (cl_device_id device : askList<cl_device_id>(next->clGetProgramInfo, program, CL_PROGRAM_DEVICES))
                builds.try_emplace(device, known);
        for (cl_device_id device : devices)
            builds[device] = built;
        builds[nullptr] = built;
    }
    lock.unlock();

    const cl_int status = build();
    if (status != CL_SUCCESS) {
        lock.lock();
        state->builds[program] = before;
    }
    return status;
}

cl_int buildProgram(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                    Callback callback, void* data) {
    return noteBuild(program, {devices, devices ? count : 0}, options, {},
                     [&] { return next->clBuildProgram(program, count, devices, options, callback, data); });
}

cl_int compileProgram(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                      cl_uint headerCount, const cl_program* headers, const char** names, Callback callback,
                      void* data) {
    std::vector<File> embedded;
    for (cl_uint index = 0; headers && names && index < headerCount; ++index)
        if (names[index])
            embedded.push_back({names[index], sourceOf(headers[index])});
    return noteBuild(program, {devices, devices ? count : 0}, options, std::move(embedded), [&] {
        return next->clCompileProgram(program, count, devices, options, headerCount, headers, names, callback, data);
    });
}

/// A link's result, and the host's callback, which may be given the program before clLinkProgram returns it.
struct Link {
    Builds builds;
    Callback callback = nullptr;
    void* data = nullptr;

    void note(cl_program program) const {
        const std::scoped_lock lock(state->mutex);
        state->builds[program] = builds;
    }

    static void finished(cl_program program, void* pointer) {
        const std::unique_ptr<Link> link(static_cast<Link*>(pointer));
        link->note(program);
        link->callback(program, link->data);
    }
};

Builds linked(std::span<const cl_program> inputs) {
    const std::scoped_lock lock(state->mutex);
    Builds builds{{nullptr, nullptr}};
    for (cl_program input : inputs)
        builds.insert(state->builds[input].begin(), state->builds[input].end());
    for (auto& [device, build] : builds) {
        Program program;
        for (cl_program input : inputs) {
            const Build known = findBuild(input, device);
            const std::vector<Part>& parts = (known ? known : withoutSource("an extension"))->second.parts;
            program.parts.insert(program.parts.end(), parts.begin(), parts.end());
        }
        build = program.parts.empty() ? nullptr : intern(program);
    }
    return builds;
}

cl_program linkProgram(cl_context context, cl_uint count, const cl_device_id* devices, const char* options,
                       cl_uint inputCount, const cl_program* inputs, Callback callback, void* data, cl_int* error) {
    const Link link{linked({inputs, inputs ? inputCount : 0}), callback, data};
    cl_program program =
        next->clLinkProgram(context, count, devices, options, inputCount, inputs, callback ? Link::finished : nullptr,
                            callback ? new Link(link) : data, error);
    if (program)
        link.note(program);
    return program;
}

cl_int getProgramInfo(cl_program program, cl_program_info name, std::size_t size, void* value, std::size_t* needed) {
    const cl_int status = next->clGetProgramInfo(program, name, size, value, needed);
    if (status != CL_SUCCESS || name != CL_PROGRAM_BINARIES || !value)
        return status;
    const auto devices = askList<cl_device_id>(next->clGetProgramInfo, program, CL_PROGRAM_DEVICES);
    const auto sizes = askList<std::size_t>(next->clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
    const auto* binaries = static_cast<unsigned char**>(value);
    const std::scoped_lock lock(state->mutex);
    for (std::size_t index = 0; index < std::min(devices.size(), sizes.size()); ++index)
        if (binaries[index] && sizes[index] != 0)
            state->journal.add(
                Binary{binaryDigest(binaries[index], sizes[index]), programDigest(program, devices[index])});
    return status;
}

} // namespace

Digest programDigest(cl_program program, cl_device_id device) {
    const Build build = findBuild(program, device);
    return build ? build->first : 0;
}

void hookPrograms(cl_icd_dispatch& table) {
    hookCreations<noteSource, &cl_icd_dispatch::clCreateProgramWithSource>(table);
    hookCreations<noteIntermediate, &cl_icd_dispatch::clCreateProgramWithIL>(table);
    hookCreations<noteBuiltIn, &cl_icd_dispatch::clCreateProgramWithBuiltInKernels>(table);
    table.clCreateProgramWithBinary = createWithBinary;
    table.clBuildProgram = buildProgram;
    table.clCompileProgram = compileProgram;
    table.clLinkProgram = linkProgram;
    table.clGetProgramInfo = getProgramInfo;
}

} // namespace gridproof::capture::layer
