// The launches that a CUDA file's own host code makes.
//
// The host code is run symbolically from `main`, and from each function that could be entered in a way that the run
// does not see. Whatever is not understood becomes an unknown, so the launches found cover all the real ones:
//
//     int n = atoi(argv[1]);
//     if (n < 1 || n > 4096) return 1;           requires(n >= 1) requires(n <= 4096)
//     cudaMalloc(&data, n * sizeof(float));      buffer(x, n)
//     scale<<<(n + 255) / 256, 256>>>(data, n);  grid((n + 255) / 256) block(256)
#pragma once

#include "frontend/damage.h"
#include "frontend/host/launch.h"

namespace gridproof::frontend::host {

class Program {
public:
    Program(const Parse& parse, const Damage& damage);

    /// If so, `launchesOf` needs the lowered kernel, to tell which of them it uses, and not just its signature.
    bool knowsConstants() const;

    /// Distinct, in the order of the run.
    std::vector<specs::LaunchSpec> launchesOf(const clang::FunctionDecl& kernel, const ir::Kernel& signature) const;

private:
    Memory memory;
    std::vector<Launch> launches;
};

} // namespace gridproof::frontend::host
