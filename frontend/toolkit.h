// An installed CUDA toolkit, for kernels that need more than the built-in headers: CUB, libcu++, tensor cores.
#pragma once

#include "frontend/invocation.h"

namespace gridproof::frontend {

struct Observations;

bool isToolkit(const std::string& includeFolder);

/// Its include folder, or nothing. `hint` is one that the build options named.
std::string findToolkit(const std::string& hint);

/// Changes when the toolkit does.
std::string toolkitIdentity(const std::string& toolkit);

/// How to compile the source against the toolkit. `plain` is what was seen without it. Parsing the toolkit's libraries
/// takes seconds, so those that the source includes are precompiled into Source::cacheFolder.
Invocation withToolkit(const Source& source, const std::string& toolkit, const Observations& plain);

} // namespace gridproof::frontend
