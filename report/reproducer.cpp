#include "report/reproducer.h"

#include "report/template_data.h"
#include "report/wording.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/raw_ostream.h>

namespace gridproof::report {
namespace {

using Kind = Replica::Argument::Kind;

constexpr const char* openClHost =
#include "templates/opencl_host.mustache.inc"
    ;
constexpr const char* cudaHost =
#include "templates/cuda_host.mustache.inc"
    ;
constexpr const char* hostMemory =
#include "templates/host_memory.mustache.inc"
    ;
constexpr const char* runScript =
#include "templates/run_script.mustache.inc"
    ;

/// A simulation file lists every value of a buffer that is not one value repeated.
constexpr std::uint64_t largestListedBytes = 16 << 20;

/// Safe inside a comment of C, of the shell or of a simulation file.
std::string commentText(std::string text) {
    std::ranges::replace_if(text, [](char c) { return c == '\n' || c == '\\'; }, ' ');
    return text;
}

std::string cString(std::string_view text) {
    std::string escaped;
    llvm::raw_string_ostream(escaped).write_escaped(text);
    return '"' + escaped + '"';
}

std::string shellWord(std::string_view text) {
    return fmt::format("'{}'", llvm::join(llvm::split(text, '\''), "'\\''"));
}

std::string braced(const Triple& triple) { return fmt::format("{{{}}}", fmt::join(triple, ", ")); }

std::vector<std::string> optionsOf(const Replica& replica) {
    std::vector<std::string> options = replica.options;
    options.emplace_back("-I.");
    for (const std::string& folder : replica.includeFolders)
        options.push_back("-Isource/" + folder);
    return options;
}

/// The macros and then the user's file, whose line numbers stay as they are.
std::string wrapper(const Replica& replica) {
    std::string text;
    for (const llvm::StringRef define : replica.defines)
        text += fmt::format("#define {} {}\n", define.split('=').first.str(),
                            define.contains('=') ? define.split('=').second.str() : "1");
    return text + fmt::format("#include \"source/{}\"\n", replica.sources.front().name);
}

std::optional<std::string> simulatedBuffer(const Replica::Memory& memory) {
    const unsigned width = memory.bytes % 8 == 0 ? 8 : memory.bytes % 4 == 0 ? 4 : memory.bytes % 2 == 0 ? 2 : 1;
    const bool isUniform = memory.patches.empty() && width % memory.fill.size() == 0;
    if (!isUniform && memory.bytes > largestListedBytes)
        return std::nullopt;
    std::vector<std::uint8_t> bytes(isUniform ? width : memory.bytes);
    for (std::size_t at = 0; at < bytes.size(); ++at)
        bytes[at] = memory.fill[at % memory.fill.size()];
    for (const Replica::Patch& patch : memory.patches)
        for (unsigned byte = 0; byte < patch.bytes; ++byte)
            bytes[patch.offset + byte] = patch.value >> 8 * byte;
    std::string values;
    for (std::size_t at = 0; at < bytes.size(); at += width) {
        std::uint64_t word = 0;
        for (unsigned byte = 0; byte < width; ++byte)
            word |= std::uint64_t{bytes[at + byte]} << 8 * byte;
        values += (at == 0 ? "" : at / width % 32 == 0 ? "\n" : " ") + std::to_string(word);
    }
    const char* type = width == 8 ? "ulong" : width == 4 ? "uint" : width == 2 ? "ushort" : "uchar";
    return fmt::format(fmt::runtime(isUniform ? "<size={} {} fill={}>" : "<size={} {}>\n{}"), memory.bytes, type,
                       values);
}

/// Nothing for what the format cannot say: an offset, a partial group, an image, or two arguments in one buffer.
std::optional<std::string> simulation(const Replica& replica, const Launch& launch) {
    for (std::size_t dimension = 0; dimension < 3; ++dimension)
        if (launch.offset[dimension] != 0 || launch.global[dimension] % launch.local[dimension] != 0)
            return std::nullopt;
    std::string text = fmt::format("kernel.cl\n{}\n{}\n{}\n", replica.kernel, fmt::join(launch.global, " "),
                                   fmt::join(launch.local, " "));
    std::vector<bool> used(replica.memories.size());
    for (const Replica::Argument& argument : replica.arguments) {
        std::optional<std::string> line;
        if (argument.kind == Kind::Value && argument.pointers.empty()) {
            line = fmt::format("<size={} uchar> {}", argument.value.size(), fmt::join(argument.value, " "));
        } else if (argument.kind == Kind::Local) {
            line = fmt::format("<size={} uchar>", argument.size[0]);
        } else if (argument.kind == Kind::Buffer && argument.pointers.empty()) {
            line = "<null uchar>";
        } else if (argument.kind == Kind::Buffer && !used[argument.pointers[0].memory]) {
            used[argument.pointers[0].memory] = true;
            line = simulatedBuffer(replica.memories[argument.pointers[0].memory]);
        }
        if (!line)
            return std::nullopt;
        text += fmt::format("\n# {}\n{}\n", commentText(argument.name), *line);
    }
    return text;
}

Data memoryData(const Replica::Memory& memory, std::size_t index) {
    Data data = record({{"index", std::to_string(index)},
                        {"name", memory.name},
                        {"quotedName", cString(memory.name)},
                        {"bytes", std::to_string(memory.bytes)},
                        {"fill", fmt::format("{:#04x}", fmt::join(memory.fill, ", "))}});
    data.set("sizeIsGuessed", memory.sizeIsGuessed);
    data.set("isVariable", memory.isVariable);
    data.set("patches", listOf(memory.patches, [](const Replica::Patch& patch) {
                 return record({{"patch", fmt::format("{}, {}, {:#x}ull", patch.offset, patch.bytes, patch.value)}});
             }));
    return data;
}

/// "image2d_array_t" is CL_MEM_OBJECT_IMAGE2D_ARRAY.
std::string imageKind(llvm::StringRef type) {
    return "CL_MEM_OBJECT_" + type.substr(type.rfind("image")).take_front(std::string_view("image2d").size()).upper() +
           (type.contains("_array") ? "_ARRAY" : "");
}

Data argumentData(const Replica::Argument& argument, std::size_t index) {
    constexpr std::array kinds{"isValue", "isBuffer", "isLocal", "isImage", "isSampler"};
    Data data = record({{"index", std::to_string(index)},
                        {"name", commentText(argument.name)},
                        {"value", fmt::format("{:#04x}", fmt::join(argument.value, ", "))},
                        {"bytes", std::to_string(argument.size[0])},
                        {"extents", fmt::format("{}", fmt::join(argument.size, ", "))},
                        {"imageKind", argument.kind == Kind::Image ? imageKind(argument.type) : ""}});
    data.set(kinds[static_cast<std::size_t>(argument.kind)], true);
    data.set("pointers", listOf(argument.pointers, [](const Replica::Pointer& pointer) {
                 return record({{"position", std::to_string(pointer.position)},
                                {"memory", std::to_string(pointer.memory)},
                                {"start", std::to_string(pointer.start)},
                                {"window", std::to_string(pointer.bytes)}});
             }));
    return data;
}

/// What the header of each file says.
std::vector<std::string> story(const Replica& replica, const Finding& finding) {
    const Position& position = finding.sites.front().source.position;
    std::vector<std::string> lines{fmt::format("{}: {}", describe(position), finding.message)};
    for (const Site& site : finding.sites)
        lines.push_back(fmt::format("  {} {}", describe(*site.workItem, *finding.launch, replica.language),
                                    describeAction(site, position.file)));
    lines.push_back("  launch: " + describe(*finding.launch, replica.language));
    for (const std::string& note : finding.notes)
        lines.push_back("  note: " + note);
    return lines;
}

/// Oclgrind 21.10 builds nothing as OpenCL 3.0, of which 2.0 has nearly every feature.
std::string oclgrindOptions(std::vector<std::string> options) {
    std::ranges::replace(options, std::string("-cl-std=CL3.0"), "-cl-std=CL2.0");
    return "-cl-opt-disable " + llvm::join(options, " ");
}

/// Raises Oclgrind's limits to what the launch needs.
std::string oclgrindLimits(const Replica& replica, const Launch& launch) {
    std::uint64_t global = 128 << 20, local = 1 << 20;
    for (const Replica::Memory& memory : replica.memories)
        global += memory.bytes;
    for (const Replica::Argument& argument : replica.arguments)
        local += argument.kind == Kind::Local ? argument.size[0] : 0;
    return fmt::format("--global-mem-size {0} --constant-mem-size {0} --local-mem-size {1} --max-wgsize {2}", global,
                       local, std::max<std::uint64_t>(launch.local[0] * launch.local[1] * launch.local[2], 1024));
}

Data templateData(const Replica& replica, const Finding& finding) {
    constexpr PerProperty<const char*> sanitizerTools{
        {"racecheck", "memcheck --padding 1024", "synccheck", "memcheck"}};
    const Launch& launch = *finding.launch;
    const std::vector<std::string> options = optionsOf(replica);
    std::string kernel = replica.kernel;
    for (constexpr std::string_view unnamed = "(anonymous namespace)::"; kernel.find(unnamed) != std::string::npos;)
        kernel.erase(kernel.find(unnamed), unnamed.size());
    Data data = record({{"kernel", kernel},
                        {"wrapper", wrapper(replica)},
                        {"dimensions", std::to_string(launch.dimensions)},
                        {"global", braced(launch.global)},
                        {"local", braced(launch.local)},
                        {"offset", braced(launch.offset)},
                        {"groups", braced(launch.groups())},
                        {"sharedBytes", std::to_string(replica.sharedBytes)},
                        {"quotedOptions", cString(llvm::join(options, " "))},
                        {"optionsAsWord", shellWord(oclgrindOptions(options))},
                        {"optionsAsWords", llvm::join(llvm::map_range(options, shellWord), " ")},
                        {"limits", oclgrindLimits(replica, launch)},
                        {"tool", sanitizerTools[finding.kind]}});
    data.set("isCuda", replica.language == Language::Cuda);
    data.set("isCooperative", replica.isCooperative);
    data.set("isSameValue", finding.sameValue);
    data.set("isDivergence", finding.kind == Property::Divergence);
    data.set("isRace", finding.kind == Property::Race);
    data.set("isInvisible", finding.kind == Property::Race && finding.object->space != "shared");
    data.set("story", listOf(story(replica, finding),
                             [](const std::string& line) { return record({{"line", commentText(line)}}); }));
    std::size_t memories = 0, arguments = 0;
    data.set("memories", listOf(replica.memories, [&](const auto& memory) { return memoryData(memory, memories++); }));
    data.set("arguments", listOf(replica.arguments, [&](const auto& one) { return argumentData(one, arguments++); }));
    for (const Replica::Argument& argument : replica.arguments)
        if (finding.kind == Property::Race && argument.name == finding.object->name && !argument.pointers.empty())
            data.set("contested",
                     record({{"memory", std::to_string(argument.pointers[0].memory)},
                             {"byte", std::to_string(argument.pointers[0].start + *finding.byteOffset)},
                             {"width", std::to_string(std::min<std::uint64_t>(finding.sites[0].bytes, 8))}}));
    data.set("host_memory", kainjow::mustache::partial([] { return hostMemory; }));
    return data;
}

std::string fill(const char* text, const Data& data) {
    kainjow::mustache::mustache compiled(text);
    compiled.set_custom_escape([](const std::string& raw) { return raw; });
    return compiled.render(data);
}

} // namespace

std::vector<File> makeReproducer(const Replica& replica, const Finding& finding) {
    Data data = templateData(replica, finding);
    std::vector<File> files;
    if (replica.language == Language::Cuda) {
        files.push_back({"host.cu", fill(cudaHost, data)});
    } else {
        files = {{"kernel.cl", wrapper(replica)}, {"host.c", fill(openClHost, data)}};
        if (std::optional<std::string> text = simulation(replica, *finding.launch)) {
            files.push_back({"launch.sim", std::move(*text)});
            data.set("hasSimulation", true);
        }
    }
    files.push_back({"run.sh", fill(runScript, data)});
    for (const File& source : replica.sources)
        files.push_back({"source/" + source.name, source.contents});
    return files;
}

} // namespace gridproof::report
