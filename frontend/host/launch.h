// One launch that host code can make, and its facts in the words of a spec.
#pragma once

#include "frontend/host/memory.h"
#include "specs/launch_spec.h"

namespace gridproof::frontend::host {

struct Launch {
    const clang::FunctionDecl* kernel = nullptr;
    Position position;
    std::string obstacle; ///< If set, why nothing is known of it.
    Value grid, block, sharedBytes;
    std::vector<Value> arguments;
    State state; ///< Without its contents.
};

/// Nothing if the guards on the way contradict each other.
std::optional<specs::LaunchSpec> describeLaunch(const Launch& launch, const Memory& memory,
                                                const ir::Kernel& signature);

} // namespace gridproof::frontend::host
