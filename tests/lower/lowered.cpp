#include "tests/lower/lowered.h"

#include "frontend/frontend.h"
#include "tests/lower/well_formed.h"

#include <gtest/gtest.h>

namespace gridproof::tests {
namespace {

using ir::Op;

std::string effectOf(const ir::Kernel& kernel, const ir::Instruction& instruction) {
    const auto operand = [&](std::size_t index) -> std::string {
        const ir::Instruction& value = kernel[instruction.operands[index]];
        if (value.op == Op::Object)
            return value.immediate == ir::unknownObject ? "lost" : kernel.objects[value.immediate].name;
        return value.op == Op::Constant ? std::to_string(static_cast<std::int64_t>(value.immediate)) : "?";
    };
    const auto kind = [&] {
        return std::get<ir::AccessKind>(instruction.detail) == ir::AccessKind::Read ? "read " : "write ";
    };
    switch (instruction.op) {
    case Op::Access: return kind() + operand(0) + "+" + operand(1) + ":" + operand(2);
    case Op::ImageAccess: return kind() + operand(0) + "@" + operand(1) + "," + operand(2) + "," + operand(3);
    case Op::Atomic: return "atomic " + operand(0) + "+" + operand(1) + ":" + std::to_string(instruction.width / 8);
    case Op::AsyncCopy:
        return "copy " + operand(0) + "/" + operand(2) + " " + operand(3) + "/" + operand(5) + " event " + operand(7);
    case Op::WaitEvent: return "wait " + operand(0);
    case Op::Forget: return "forget " + operand(0);
    case Op::Fence: return "fence";
    case Op::Sync: return std::get<ir::Sync>(instruction.detail).name;
    case Op::Assume:
        return (instruction.immediate == 1 ? "requires " : "assume ") + std::get<std::string>(instruction.detail);
    case Op::Assert: return "assert " + std::get<std::string>(instruction.detail);
    case Op::Unmodelled: return std::get<std::string>(instruction.detail);
    default: return "";
    }
}

} // namespace

ir::Kernel lowered(const std::string& source, Dialect dialect) {
    const bool isCuda = dialect == Dialect::Cuda || dialect == Dialect::GpuVerifyCuda;
    frontend::Source file{isCuda ? "test.cu" : "test.cl", isCuda ? Language::Cuda : Language::OpenCl};
    file.build.standard = isCuda ? "" : "CL2.0";
    file.text = source;
    file.gpuVerifyDialect = dialect == Dialect::GpuVerifyOpenCl || dialect == Dialect::GpuVerifyCuda;
    ir::Kernel kernel = frontend::compile(file)->lower(0);
    EXPECT_EQ(brokenPromise(kernel), "") << ir::toString(kernel);
    return kernel;
}

std::vector<ir::Instruction> instructionsOf(const ir::Kernel& kernel, Op op) {
    std::vector<ir::Instruction> found = kernel.instructions;
    std::erase_if(found, [&](const ir::Instruction& instruction) { return instruction.op != op; });
    return found;
}

std::string effectsOf(const ir::Kernel& kernel) {
    std::string effects;
    for (const ir::Instruction& instruction : kernel.instructions)
        if (const std::string effect = effectOf(kernel, instruction); !effect.empty())
            effects += (effects.empty() ? "" : ", ") + effect;
    return effects;
}

} // namespace gridproof::tests
