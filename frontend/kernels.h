// The kernels of a parsed file, and what their declarations say.
#pragma once

#include "frontend/parse.h"
#include "frontend/shape.h"

#include <array>
#include <functional>

namespace clang {
class Decl;
class Stmt;
} // namespace clang

namespace gridproof::frontend {

/// What a kernel's declaration tells of its launches.
struct Interface {
    std::vector<Shape> parameters;
    std::optional<std::array<unsigned, 3>> requiredLocalSize;
    unsigned requiredSubGroupSize = 0;
    unsigned maximumGroupSize = 0; ///< __launch_bounds__
    Position position;
};

/// In source order: each definition, and after a template's own its instantiations.
std::vector<clang::FunctionDecl*> findKernels(const Parse& parse);

KernelInfo describe(const Parse& parse, const clang::FunctionDecl& kernel);
Interface interfaceOf(const Parse& parse, const clang::FunctionDecl& kernel);

/// The signature that lowerKernel starts from.
ir::Kernel signatureOf(const KernelInfo& info, const Interface& interface, const Invocation& invocation);

/// Visits the declarations at namespace level, other than the namespaces and `extern "C"` blocks themselves.
void forEachDeclaration(const Parse& parse, const std::function<void(clang::Decl&)>& visit);

/// Visits `root` and all below it, default arguments included, parents first.
void forEachNode(const clang::Stmt* root, const std::function<void(const clang::Stmt&)>& visit);

/// `root`, and the definitions of the functions and program-scope variables that it names, directly or not.
std::vector<const clang::Decl*> usedBy(const clang::Decl& root);

} // namespace gridproof::frontend
