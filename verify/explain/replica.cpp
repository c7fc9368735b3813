#include "verify/explain/replica.h"

#include "verify/advice/reach.h"
#include "verify/explain/dependence.h"
#include "verify/explain/findings.h"

#include <llvm/ADT/STLExtras.h>

#include <filesystem>

namespace gridproof::verify {
namespace {

namespace fs = std::filesystem;
using report::Replica;

/// GPUVerify's annotations, which no compiler knows.
constexpr std::array annotations{
    "__requires", "__ensures", "__assume", "__assert", "__invariant", "__global_invariant", "__candidate_invariant"};

bool isInside(const fs::path& path, const fs::path& folder) {
    const fs::path relative = path.lexically_relative(folder);
    return !relative.empty() && *relative.begin() != "..";
}

fs::path normal(const std::string& path) { return fs::absolute(path).lexically_normal(); }

/// Copies the user's files, but not the system's, and keeps their places relative to each other.
void copySources(Replica& replica, const Subject& subject, SourceTexts& sources) {
    const specs::BuildOptions& build = subject.source.build;
    const fs::path main = normal(subject.source.path);
    std::vector<fs::path> folders;
    llvm::append_range(folders, llvm::map_range(build.includes, normal));
    std::vector<fs::path> headers;
    for (const std::string& name : subject.unit.files()) {
        const fs::path file = normal(name);
        const bool isNearby = isInside(file, main.parent_path()) ||
                              llvm::any_of(folders, [&](const fs::path& folder) { return isInside(file, folder); });
        if (file != main && (isNearby || !isInside(file, "/usr")))
            headers.push_back(file);
    }
    // A compilation database names its folders to the frontend alone.
    if (!build.compileCommands.empty())
        for (const fs::path& header : headers)
            folders.push_back(header.parent_path());

    fs::path root = main.parent_path();
    for (const fs::path& header : headers)
        while (!isInside(header, root))
            root = root.parent_path();
    replica.sources.push_back({main.lexically_relative(root), sources.main().file().text()});
    for (const fs::path& header : headers)
        replica.sources.push_back({header.lexically_relative(root), sources[header].file().text()});
    for (const fs::path& folder : folders) {
        std::string name = folder.lexically_relative(root);
        // OpenCL's build options cannot hold a space, so such a folder gets a second copy under a plain name.
        const bool needsCopy = !isInside(folder, root) || name.find(' ') != std::string::npos;
        if (needsCopy)
            name = "include-" + std::to_string(replica.includeFolders.size());
        for (const fs::path& header : headers)
            if (needsCopy && isInside(header, folder))
                replica.sources.push_back({name / header.lexically_relative(folder), sources[header].file().text()});
        if (!llvm::is_contained(replica.includeFolders, name))
            replica.includeFolders.push_back(name);
    }
}

class ReplicaBuilder {
public:
    ReplicaBuilder(const Subject& subject, const ir::Defect& defect)
        : subject(subject), kernel(subject.kernel), launch(subject.launch), defect(defect), known(kernel, launch),
          guesses(guessSizes(kernel, known)) {}

    Replica build(SourceTexts& sources) && {
        const specs::BuildOptions& options = subject.source.build;
        const bool isCuda = kernel.language == Language::Cuda;
        replica.language = kernel.language;
        replica.kernel = subject.unit.kernels()[subject.kernelIndex].name;
        replica.defines = options.defines;
        if (subject.source.gpuVerifyDialect)
            for (const char* annotation : annotations)
                replica.defines.push_back(annotation + std::string("(...)=(void)0"));
        replica.options = options.other;
        if (!options.standard.empty() && isCuda != options.standard.starts_with("CL"))
            replica.options.push_back((isCuda ? "-std=" : "-cl-std=") + options.standard);
        copySources(replica, subject, sources);

        for (const ir::Parameter& parameter : kernel.parameters)
            replica.arguments.push_back(argumentOf(parameter));
        for (const ir::ObjectId id : inputsOf(kernel, defect).objects)
            if (isCuda && !kernel.objects[id].isArgument && kernel.objects[id].space != ir::Space::Local &&
                defect.contents.contains(id))
                replica.memories[memoryOf(id)].isVariable = true;
        if (kernel.dynamicShared != ir::none)
            replica.sharedBytes = sizeOf(kernel.dynamicShared);
        replica.isCooperative = llvm::any_of(kernel.instructions, [](const ir::Instruction& instruction) {
            return instruction.op == ir::Op::Sync && std::get<ir::Sync>(instruction.detail).scope == ir::Scope::Device;
        });
        return std::move(replica);
    }

private:
    Integer valueOf(const Formula& formula) const { return formula.valueIn(kernel, defect.configuration); }

    ir::ObjectId storageOf(ir::ObjectId id) const {
        return launch.buffers[id].storage == ir::none ? id : launch.buffers[id].storage;
    }

    /// Relative to its storage.
    Integer startOf(ir::ObjectId id) const {
        return storageOf(id) == id ? 0 : valueOf(known.of(launch.buffers[id].start).value_or(0));
    }

    /// Where no size was declared, one that should let the rest of the launch run without a second defect.
    std::uint64_t sizeOf(ir::ObjectId id) {
        if (const std::optional<std::uint64_t> declared = bytesOf(kernel, defect, id))
            return *declared;
        constexpr Integer largestGuess = powerOfTwo(30);
        Integer bytes = kernel.objects[id].space == ir::Space::Global ? 1 << 20 : 1 << 13;
        for (const Formula& guess : guesses[id])
            bytes = std::max(bytes, std::min(valueOf(guess), largestGuess));
        for (const ir::Event& event : defect.events)
            if (id == defect.object)
                bytes = std::max(bytes, Integer{event.offset} + event.bytes);
        return bytes;
    }

    /// The first byte that any window of this storage holds, and the one after the last.
    std::pair<Integer, Integer> extentOf(ir::ObjectId storage) {
        Integer low = 0, high = 0;
        for (ir::ObjectId id = 0; id < kernel.objects.size(); ++id)
            if (storageOf(id) == storage) {
                low = std::min(low, startOf(id));
                high = std::max(high, startOf(id) + sizeOf(id));
            }
        return {low, high};
    }

    std::size_t memoryOf(ir::ObjectId storage) {
        const auto [entry, isNew] = memories.try_emplace(storage, replica.memories.size());
        if (!isNew)
            return entry->second;
        const auto [low, high] = extentOf(storage);
        Replica::Memory memory{.name = kernel.objects[storage].name,
                               .bytes = static_cast<std::uint64_t>(high - low),
                               .sizeIsGuessed = !bytesOf(kernel, defect, storage)};
        if (const auto contents = defect.contents.find(storage); contents != defect.contents.end()) {
            if (!contents->second.fill.empty())
                memory.fill = contents->second.fill;
            std::ranges::rotate(memory.fill, memory.fill.begin() + floorModulo(low, memory.fill.size()));
            for (const ir::Cell& cell : llvm::reverse(contents->second.cells))
                if (low <= cell.offset && cell.offset + cell.bytes <= high)
                    memory.patches.push_back({static_cast<std::uint64_t>(cell.offset - low), cell.bytes, cell.value});
        }
        replica.memories.push_back(std::move(memory));
        return entry->second;
    }

    void addObject(Replica::Argument& argument, const ir::Parameter::Part& part) {
        using Kind = Replica::Argument::Kind;
        const ir::Space space = kernel.objects[part.object].space;
        if (space == ir::Space::Image) {
            const auto extents = defect.configuration.imageExtents.find(part.object);
            argument.kind = Kind::Image;
            argument.size =
                extents == defect.configuration.imageExtents.end() ? ir::Extent{64, 64, 64} : extents->second;
        } else if (space == ir::Space::Local) {
            argument.kind = Kind::Local;
            argument.size[0] = sizeOf(part.object);
        } else {
            argument.kind = Kind::Buffer;
            // No API allocates 0 bytes, and a null pointer has none.
            const ir::ObjectId storage = storageOf(part.object);
            if (const std::uint64_t bytes = sizeOf(part.object); bytes != 0)
                argument.pointers.push_back({part.byteOffset, memoryOf(storage),
                                             static_cast<std::uint64_t>(startOf(part.object) - extentOf(storage).first),
                                             bytes});
        }
    }

    Replica::Argument argumentOf(const ir::Parameter& parameter) {
        Replica::Argument argument{.name = parameter.name, .type = parameter.type};
        argument.value.resize(std::max<std::uint64_t>(parameter.bytes, 1));
        if (parameter.type.find("sampler_t") != std::string::npos)
            argument.kind = Replica::Argument::Kind::Sampler;
        for (const ir::Parameter::Part& part : parameter.parts) {
            if (part.object != ir::none) {
                addObject(argument, part);
                continue;
            }
            const std::uint64_t bytes = std::min<std::uint64_t>(ceilDivide(kernel.scalars[part.scalar].width, 8),
                                                                argument.value.size() - part.byteOffset);
            for (std::uint64_t byte = 0; byte < bytes; ++byte)
                argument.value[part.byteOffset + byte] = defect.configuration.scalars[part.scalar] >> 8 * byte;
        }
        return argument;
    }

    const Subject& subject;
    const ir::Kernel& kernel;
    const ir::Launch& launch;
    const ir::Defect& defect;
    KnownValues known;
    std::map<ir::ObjectId, std::vector<Formula>> guesses;
    std::map<ir::ObjectId, std::size_t> memories;
    Replica replica;
};

} // namespace

Replica replicaOf(const Subject& subject, const ir::Defect& defect, SourceTexts& sources) {
    return ReplicaBuilder(subject, defect).build(sources);
}

} // namespace gridproof::verify
