// One launch that host code can make, and its facts in the words of a spec.
#pragma once

#include "frontend/host/memory.h"
#include "specs/launch_spec.h"

namespace gridproof::frontend::host {

/// What a `__constant__` variable holds on the device.
struct Constant {
    std::string name;
    Shape shape;
    Aggregate cells;
    Position position;
};

struct Launch {
    const clang::FunctionDecl* kernel = nullptr;
    Position position;
    std::string obstacle; ///< If set, why nothing is known of it.
    Value grid, block, sharedBytes;
    std::vector<Value> arguments;
    std::vector<Constant> constants;
    State state; ///< Without its contents.
};

/// `signature` must be the lowered kernel if the launch has constants. Nothing if the guards on the way contradict each
/// other.
std::optional<specs::LaunchSpec> describeLaunch(const Launch& launch, const Memory& memory,
                                                const ir::Kernel& signature);

} // namespace gridproof::frontend::host
