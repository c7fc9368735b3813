#include "frontend/toolkit.h"

#include "frontend/embedded.h"
#include "frontend/parse.h"
#include "support/files.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/xxhash.h>

#include <cstdlib>

namespace gridproof::frontend {
namespace {

namespace fs = llvm::sys::fs;

/// The version of the file's layout, which is Clang's precompiled header alone. An empty file records a failure.
constexpr unsigned cacheVersion = 1;

/// A macro of the source with such a name configures a library, and a precompiled header would not see it.
bool configuresLibrary(llvm::StringRef macro) {
    return llvm::any_of(
        std::initializer_list<llvm::StringRef>{"CUB_", "THRUST_", "CCCL", "LIBCUDACXX", "CUDA_NO", "NDEBUG"},
        [&](llvm::StringRef part) { return macro.contains(part); });
}

std::string precompiled(const Source& source, const Invocation& invocation, const std::string& toolkit,
                        const Observations& plain) {
    std::string includes;
    for (const specs::Text& header : plain.missingHeaders)
        if (fs::exists(toolkit + "/" + header.text) || fs::exists(toolkit + "/cccl/" + header.text))
            includes += fmt::format("#include <{}>\n", header.text);
    std::string key = fmt::format("{} {} {} {}", cacheVersion, toolkitIdentity(toolkit), includes,
                                  fmt::join(invocation.arguments, "\n"));
    for (const EmbeddedFile& file : embeddedFiles())
        key += file.contents;
    // Named so that it is pruned with the results.
    const std::string path = fmt::format("{}/llvmcache-headers-{:016x}", source.cacheFolder, llvm::xxh3_64bits(key));
    try {
        if (!fs::exists(path))
            writeFile(path, precompile(includes, invocation));
    } catch (const InputError&) {
        return {}; // A cache that cannot be written only costs time.
    }
    std::uint64_t bytes = 0;
    return fs::file_size(path, bytes) || bytes == 0 ? "" : path;
}

} // namespace

bool isToolkit(const std::string& includeFolder) { return fs::exists(includeFolder + "/crt/host_defines.h"); }

std::string findToolkit(const std::string& hint) {
    if (!hint.empty())
        return hint;
    for (const char* variable : {"CUDA_HOME", "CUDA_PATH"})
        if (const char* home = std::getenv(variable))
            return isToolkit(fmt::format("{}/include", home)) ? fmt::format("{}/include", home) : "";
    std::vector<std::string> folders{"/usr/local/cuda/include", "/opt/cuda/include", "/usr/include"};
    if (const auto compiler = llvm::sys::findProgramByName("nvcc"))
        folders.insert(folders.begin(),
                       llvm::sys::path::parent_path(llvm::sys::path::parent_path(*compiler)).str() + "/include");
    const auto found = llvm::find_if(folders, isToolkit);
    return found != folders.end() ? *found : "";
}

std::string toolkitIdentity(const std::string& toolkit) {
    fs::file_status status;
    if (toolkit.empty() || fs::status(toolkit + "/cuda.h", status))
        return toolkit;
    return fmt::format("{} {} {}", toolkit, status.getSize(), llvm::sys::toTimeT(status.getLastModificationTime()));
}

Invocation withToolkit(const Source& source, const std::string& toolkit, const Observations& plain) {
    Invocation invocation = invocationFor(source, toolkit);
    const bool includesMore = llvm::count(invocation.arguments, "-include") > 1;
    if (!source.cacheFolder.empty() && !includesMore && llvm::none_of(plain.macros, configuresLibrary))
        invocation.precompiledHeader = precompiled(source, invocation, toolkit, plain);
    return invocation;
}

} // namespace gridproof::frontend
