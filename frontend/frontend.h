// Clang in-process: from a source file to the SSA of its kernels, and from a spec's text to facts about them.
#pragma once

#include "ir/launch.h"
#include "specs/launch_spec.h"

#include <memory>

namespace gridproof::frontend {

struct Source {
    std::string path;
    Language language = Language::OpenCl;
    specs::BuildOptions build;
    std::optional<std::string> text;   ///< Stands in for the file's contents, as when a repair is tried.
    std::optional<specs::Text> kernel; ///< Only this kernel, or this instantiation, which is made if need be.
    bool gpuVerifyDialect = false;     ///< Declares GPUVerify's annotations and the legacy CUDA that its users have.
    std::string cacheFolder;           ///< For the precompiled headers of a CUDA toolkit. Empty for none.
};

struct KernelInfo {
    std::string name;  ///< Demangled, with template arguments and without parameters.
    Position position; ///< Of the name.
    unsigned firstLine = 0, lastLine = 0;
    std::vector<std::string> parameters;
    /// Set if it cannot be lowered, as for a template that nothing instantiates. Its result is undecided.
    std::string obstacle;
};

struct LineRange {
    std::string file;
    unsigned first = 0, last = 0;
};

/// What it takes to tell which kernel a comment belongs to.
struct Outline {
    std::vector<LineRange> kernels; ///< Every definition, also those that Source::kernel leaves out.
    std::vector<LineRange> skipped; ///< From a conditional directive to the one that ends what it skips.
};

/// A compiled file. Every member throws InputError on bad input.
class Unit {
public:
    virtual ~Unit() = default;

    /// In source order, and never empty.
    virtual const std::vector<KernelInfo>& kernels() const = 0;

    virtual Outline outline() const = 0;

    /// Throws the compile error if the kernel, or anything that it uses, has one.
    virtual ir::Kernel lower(std::size_t kernel) = 0;

    /// Parses the spec's expressions in the kernel's scope, and adds the facts that the spec implies by its silence
    /// and that the language and the kernel's attributes impose.
    virtual ir::Launch resolve(std::size_t kernel, const ir::Kernel& lowered, const specs::LaunchSpec& spec) = 0;

    /// For a CUDA file that launches the kernel itself: one spec for each launch, positioned at the host lines that it
    /// is derived from. Empty otherwise.
    virtual std::vector<specs::LaunchSpec> hostLaunches(std::size_t kernel) = 0;

    /// Every file on disk that was read, the source first.
    virtual std::vector<std::string> files() const = 0;
};

std::unique_ptr<Unit> compile(const Source& source);

/// A hash of the preprocessed source, with positions and macros, at far less cost than compiling it.
std::string fingerprint(const Source& source);

} // namespace gridproof::frontend
