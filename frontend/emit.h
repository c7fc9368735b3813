// LLVM IR for one kernel and what it uses. The rest of the file is never emitted, so it costs nothing and may be
// broken.
#pragma once

#include "frontend/lower/lower.h"
#include "frontend/parse.h"

namespace gridproof::frontend {

ir::Kernel emitAndLower(const Parse& parse, const clang::FunctionDecl& kernel, ir::Kernel signature,
                        UnknownCalls unknownCalls);

} // namespace gridproof::frontend
