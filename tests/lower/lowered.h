// Compiles a kernel from text and asks questions about its SSA.
#pragma once

#include "ir/kernel.h"

namespace gridproof::tests {

enum class Dialect { OpenCl, Cuda, GpuVerifyOpenCl, GpuVerifyCuda };

/// The first kernel of the source, OpenCL 2.0 or CUDA. Fails the test if the SSA is not well formed.
ir::Kernel lowered(const std::string& source, Dialect dialect = Dialect::OpenCl);

std::vector<ir::Instruction> instructionsOf(const ir::Kernel& kernel, ir::Op op);

/// The effects in order, as "read in+4:16, write out+?:4, barrier". `?` is what is no constant.
std::string effectsOf(const ir::Kernel& kernel);

} // namespace gridproof::tests
