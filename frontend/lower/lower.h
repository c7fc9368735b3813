// From Clang's unoptimised LLVM IR to the SSA of ir/kernel.h.
#pragma once

#include "ir/kernel.h"

namespace llvm {
class Function;
}

namespace gridproof::frontend {

/// What a call means whose callee has no body.
enum class UnknownCalls {
    Unmodelled,
    AssumedPure, ///< As for GPUVerify: it gives arbitrary values, and touches only private memory. This is listed.
};

/// `signature` is a kernel with only what the AST tells: name, language, position, parameters, scalars,
/// scopesMustMatch, and the objects up to those of the arguments. Parameter i is argument i of `function`, which may
/// pass a struct by value or `byval`. The module keeps its meaning, so that its other kernels can be lowered later.
/// Throws InputError past the limit on inlined size.
ir::Kernel lowerKernel(llvm::Function& function, ir::Kernel signature, UnknownCalls unknownCalls);

} // namespace gridproof::frontend
