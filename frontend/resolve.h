// From a launch as the user wrote it to facts: what the spec says, what it implies by its silence, and what the
// language and the kernel's attributes impose.
#pragma once

#include "frontend/kernels.h"
#include "frontend/scope.h"

namespace gridproof::frontend {

inline constexpr std::array<Integer, 3> cudaBlockLimits{1024, 1024, 64}, cudaGridLimits{2147483647, 65535, 65535};

struct LaunchRules {
    bool uniformGroups = true;
    bool deviceLimits = true; ///< CUDA's limits hold even for sizes that the spec gives. GPUVerify's users exceed them.
};

ir::Launch resolveLaunch(const Scope& scope, const Interface& interface, const ir::Kernel& kernel,
                         const specs::LaunchSpec& spec, const LaunchRules& rules);

} // namespace gridproof::frontend
