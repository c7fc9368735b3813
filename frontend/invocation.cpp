#include "frontend/invocation.h"

#include "frontend/compile_commands.h"
#include "frontend/embedded.h"
#include "frontend/toolkit.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <filesystem>

namespace gridproof::frontend {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

/// No pass runs, and nothing is assumed of overflow or of a missing return.
constexpr std::string_view commonOptions =
    "-O0 -disable-O0-optnone -disable-llvm-passes -fwrapv -fno-strict-return -ftrivial-auto-var-init=pattern "
    "-debug-info-kind=line-tables-only -fdebug-compilation-dir=/ -fgnuc-version=4.2.1 -fno-threadsafe-statics "
    "-fno-spell-checking -fno-caret-diagnostics -nostdsysteminc -nobuiltininc -w -Wno-c++11-narrowing";

/// Vendors' compilers, which are older or not Clang, accept what these warnings have come to refuse.
constexpr std::string_view openClOptions =
    "-triple spir64 -x cl -finclude-default-header -fdeclare-opencl-builtins -ffp-contract=on -ferror-limit 1 "
    "-Wno-int-conversion -Wno-implicit-int -Wno-return-mismatch -Wno-incompatible-pointer-types "
    "-cl-ext=-cl_intel_device_side_avc_motion_estimation,-cl_amd_media_ops,-cl_amd_media_ops2,-cles_khr_int64";

/// Devices offer these in every version of the language; Clang does only from 2.0 on, or not at all.
constexpr std::string_view openClExtensions =
    "cl_khr_subgroups cl_khr_subgroup_extended_types cl_khr_subgroup_non_uniform_vote cl_khr_subgroup_ballot "
    "cl_khr_subgroup_non_uniform_arithmetic cl_khr_subgroup_shuffle cl_khr_subgroup_shuffle_relative "
    "cl_khr_subgroup_clustered_reduce cl_khr_subgroup_rotate cl_intel_required_subgroup_size";

/// The newest processor allows every builtin. What the source sees is __CUDA_ARCH__, which is set apart from it.
constexpr std::string_view cudaOptions =
    "-triple nvptx64-nvidia-cuda -aux-triple x86_64-pc-linux-gnu -x cuda -fcuda-is-device -target-cpu sm_90 "
    "-target-feature +ptx85 -fcuda-allow-variadic-functions -fgpu-exclude-wrong-side-overloads -fcxx-exceptions "
    "-fexceptions -fdeclspec -ferror-limit 0 "
    "-Wno-register -Wno-reserved-user-defined-literal -Wno-dynamic-exception-spec -Wno-enum-constexpr-conversion "
    "-Wno-missing-template-arg-list-after-template-kw -Wno-non-pod-varargs -Wno-address-of-temporary -U__CUDA_ARCH__";

constexpr std::pair<std::string_view, unsigned> openClVersions[] = {
    {"CL1.0", 100}, {"CL1.1", 110}, {"CL1.2", 120}, {"CL2.0", 200}, {"CL3.0", 300}};

enum class Meaning { Define, Undefine, Include, SystemInclude, ForceInclude, Standard, Architecture, HostOptions };

/// Options with a value, which may be joined, follow an equals sign or be the next word. Longer spellings come first.
constexpr std::pair<std::string_view, Meaning> valuedOptions[] = {
    {"--define-macro", Meaning::Define},
    {"-D", Meaning::Define},
    {"--undefine-macro", Meaning::Undefine},
    {"-U", Meaning::Undefine},
    {"--include-path", Meaning::Include},
    {"-iquote", Meaning::Include},
    {"-I", Meaning::Include},
    {"--system-include", Meaning::SystemInclude},
    {"-isystem", Meaning::SystemInclude},
    {"--pre-include", Meaning::ForceInclude},
    {"-include", Meaning::ForceInclude},
    {"-cl-std", Meaning::Standard},
    {"--std", Meaning::Standard},
    {"-std", Meaning::Standard},
    {"--gpu-architecture", Meaning::Architecture},
    {"--cuda-gpu-arch", Meaning::Architecture},
    {"--offload-arch", Meaning::Architecture},
    {"--generate-code", Meaning::Architecture},
    {"-gencode", Meaning::Architecture},
    {"-arch", Meaning::Architecture},
    {"--compiler-options", Meaning::HostOptions},
    {"-Xcompiler", Meaning::HostOptions},
};

/// The switches that change what a source means. All others steer optimisation, warnings or linking, and are dropped.
constexpr std::pair<std::string_view, std::string_view> switches[] = {
    {"-cl-single-precision-constant", "-cl-single-precision-constant"},
    {"-cl-fast-relaxed-math", "-D__FAST_RELAXED_MATH__=1"},
    {"-funsigned-char", "-fno-signed-char"},
    {"--extended-lambda", "-D__CUDACC_EXTENDED_LAMBDA__=1"},
    {"--expt-extended-lambda", "-D__CUDACC_EXTENDED_LAMBDA__=1"},
    {"--expt-relaxed-constexpr", "-D__CUDACC_RELAXED_CONSTEXPR__=1"},
};

/// The user's options, from wherever they come, in Clang's spelling.
struct UserOptions {
    Words arguments;
    std::string standard;
    std::string toolkit;
    unsigned architecture = 0;
    bool uniformGroups = false;

    /// nvcc reads a comma in a value as the start of another value.
    void read(const Words& words, const fs::path& folder, bool commaLists) {
        for (std::size_t i = 0; i < words.size(); ++i) {
            llvm::StringRef word = words[i];
            uniformGroups |= word == "-cl-uniform-work-group-size";
            if (word.starts_with("-cl-ext="))
                arguments.push_back(words[i]);
            for (const auto& [spelling, translation] : switches)
                if (words[i] == spelling)
                    arguments.emplace_back(translation);
            const auto* option =
                std::ranges::find_if(valuedOptions, [&](const auto& row) { return word.consume_front(row.first); });
            if (option == std::end(valuedOptions))
                continue;
            if (!word.consume_front("=") && word.empty() && i + 1 < words.size())
                word = words[++i];
            if (!commaLists || option->second == Meaning::Architecture || word.contains('(') || word.contains('"'))
                add(option->second, word.str(), folder);
            else
                for (const llvm::StringRef value : llvm::split(word, ','))
                    add(option->second, value.str(), folder);
        }
    }

    void add(Meaning meaning, const std::string& value, const fs::path& folder = {}) {
        const std::string path = folder / value;
        switch (meaning) {
        case Meaning::Define: arguments.insert(arguments.end(), {"-D", value}); break;
        case Meaning::Undefine: arguments.insert(arguments.end(), {"-U", value}); break;
        case Meaning::Include: addFolder("-I", path); break;
        case Meaning::SystemInclude: addFolder("-isystem", path); break;
        case Meaning::ForceInclude: arguments.insert(arguments.end(), {"-include", exists(path) ? path : value}); break;
        case Meaning::Standard: standard = value; break;
        case Meaning::HostOptions: read(splitWords(value), folder, false); break;
        case Meaning::Architecture: {
            llvm::StringRef digits = llvm::StringRef(value).drop_until(llvm::isDigit);
            unsigned number = 0;
            if (!digits.consumeInteger(10, number))
                architecture = std::max(architecture, number * 10);
        }
        }
    }

    static bool exists(const fs::path& path) {
        std::error_code ignored;
        return fs::exists(path, ignored);
    }

    /// A toolkit's headers would hide the built-in ones, so they are kept for when those are not enough.
    void addFolder(const char* option, const std::string& path) {
        if (isToolkit(path))
            toolkit = path;
        else if (fs::path(path).filename() != "cccl" || !isToolkit(fs::path(path).parent_path()))
            arguments.insert(arguments.end(), {option, path});
    }
};

void append(Words& words, std::string_view options, std::string_view prefix = {}) {
    for (const llvm::StringRef word : llvm::split(options, ' '))
        words.push_back(std::string(prefix) + word.str());
}

void addEmbeddedFolder(Words& words, std::string_view folder) {
    words.insert(words.end(), {"-isystem", fmt::format("{}{}", embeddedRoot, folder)});
}

/// The newest C++ library that Clang 19 can read, and the C library, where Debian and its kin keep them.
void addHostFolders(Words& words) {
    Words folders;
    for (unsigned version = 15; version >= 8 && folders.empty(); --version)
        if (const std::string library = fmt::format("/usr/include/c++/{}", version);
            UserOptions::exists(library + "/vector"))
            folders = {library, fmt::format("/usr/include/" GRIDPROOF_MULTIARCH "/c++/{}", version),
                       library + "/backward"};
    folders.insert(folders.end(),
                   {fmt::format("{}clang", embeddedRoot), "/usr/local/include",
                    fmt::format("/usr/include/{}", GRIDPROOF_MULTIARCH), "/usr/include", GRIDPROOF_CLANG_HEADERS});
    for (const std::string& folder : folders)
        words.insert(words.end(), {"-internal-isystem", folder});
}

void addOpenClOptions(Invocation& invocation, const Source& source, const UserOptions& user) {
    const std::string standard = user.standard.empty() ? "CL1.2" : llvm::StringRef(user.standard).upper();
    const auto* version = std::ranges::find_if(openClVersions, [&](const auto& row) { return row.first == standard; });
    if (version == std::end(openClVersions))
        throw InputError({"-cl-std"},
                         fmt::format("unknown version `{}`; use CL1.0, CL1.1, CL1.2, CL2.0 or CL3.0", user.standard));
    invocation.openClVersion = version->second;
    invocation.uniformGroups = version->second < 200 || user.uniformGroups || source.gpuVerifyDialect;

    Words& words = invocation.arguments;
    append(words, openClOptions);
    append(words, openClExtensions, "-D");
    words.insert(words.end(), {"-cl-std=" + standard, fmt::format("-D__OPENCL_VERSION__={}", version->second),
                               "-include", "gridproof_opencl.h"});
    addEmbeddedFolder(words, "opencl");
    addEmbeddedFolder(words, "clang");
}

void addCudaOptions(Invocation& invocation, const Source& source, const UserOptions& user, const std::string& toolkit) {
    // The built-in headers need C++17, which takes nearly all older code. So a -cl-std meant for other files is
    // harmless.
    const llvm::StringRef year = llvm::StringRef(user.standard).rsplit("++").second;
    const bool isNewer = year.starts_with("2");
    const unsigned architecture = user.architecture != 0 ? user.architecture : source.gpuVerifyDialect ? 350 : 800;

    Words& words = invocation.arguments;
    append(words, cudaOptions);
    words.insert(words.end(),
                 {"-std=gnu++" + (isNewer ? year.str() : "17"), fmt::format("-D__CUDA_ARCH__={}", architecture),
                  fmt::format("-D__CUDA_ARCH_LIST__={}", architecture), "-include",
                  toolkit.empty() ? "gridproof_cuda.h" : "gridproof_toolkit.h"});
    addEmbeddedFolder(words, toolkit.empty() ? "cuda" : "toolkit");
    addEmbeddedFolder(words, "clang/cuda_wrappers");
    addHostFolders(words);
    if (toolkit.empty())
        words.emplace_back("-D__NVCC__"); // The toolkit's headers would take it as leave to use nvcc's extensions.
    else
        words.insert(words.end(), {"-idirafter", toolkit + "/cccl", "-idirafter", toolkit, "-idirafter",
                                   fmt::format("{}cuda", embeddedRoot)});
}

} // namespace

Invocation invocationFor(const Source& source, const std::string& toolkit) {
    Invocation invocation{.language = source.language};
    const specs::BuildOptions& build = source.build;
    UserOptions user;
    if (!build.compileCommands.empty() && source.language == Language::Cuda) {
        const CompileCommand command = findCompileCommand(build.compileCommands, source.path);
        user.read(command.options, command.folder, true);
        invocation.filesRead = command.filesRead;
    }
    for (const std::string& define : build.defines)
        user.add(Meaning::Define, define);
    for (const std::string& folder : build.includes)
        user.add(Meaning::Include, folder);
    user.read(build.other, {}, false);
    if (!build.standard.empty())
        user.standard = build.standard;
    invocation.toolkitHint = user.toolkit;

    Words& words = invocation.arguments;
    append(words, commonOptions);
    if (source.gpuVerifyDialect)
        addEmbeddedFolder(words, "gpuverify");
    if (source.language == Language::Cuda)
        addCudaOptions(invocation, source, user, toolkit);
    else
        addOpenClOptions(invocation, source, user);
    if (source.gpuVerifyDialect)
        words.insert(words.end(), {"-include", "gridproof_gpuverify.h"});
    words.insert(words.end(), user.arguments.begin(), user.arguments.end());
    return invocation;
}

} // namespace gridproof::frontend
