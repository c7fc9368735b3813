// The options that Clang's compiler proper gets for a source. Clang's driver is not used: it probes the file system for
// longer than a small kernel takes to compile.
#pragma once

#include "frontend/frontend.h"

namespace gridproof::frontend {

struct Invocation {
    Language language = Language::OpenCl;
    std::vector<std::string> arguments; ///< For `clang -cc1`, without the input.
    unsigned openClVersion = 0;         ///< 120 for OpenCL C 1.2.
    bool uniformGroups = true;
    std::string toolkitHint; ///< An include folder of a CUDA toolkit that the build options named.
    std::string precompiledHeader;
    std::vector<std::string> filesRead; ///< The compilation database and its option files.
};

/// With `toolkit`, the headers in that folder take the place of most built-in ones.
Invocation invocationFor(const Source& source, const std::string& toolkit = {});

} // namespace gridproof::frontend
