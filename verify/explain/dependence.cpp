#include "verify/explain/dependence.h"

#include <llvm/ADT/STLExtras.h>

namespace gridproof::verify {
namespace {

std::vector<ir::ValueId> addressOperands(const ir::Kernel& kernel, ir::ValueId access) {
    if (access == ir::none || kernel[access].operands.empty())
        return {};
    const std::vector<ir::ValueId>& operands = kernel[access].operands;
    return {operands.begin() + 1, kernel[access].op == ir::Op::Atomic ? operands.begin() + 2 : operands.end()};
}

} // namespace

Inputs inputsOf(const ir::Kernel& kernel, std::vector<ir::ValueId> values) {
    Inputs inputs;
    std::vector<bool> seen(kernel.instructions.size());
    while (!values.empty()) {
        const ir::ValueId value = values.back();
        values.pop_back();
        if (seen[value])
            continue;
        seen[value] = true;
        const ir::Instruction& instruction = kernel[value];
        if (instruction.op != ir::Op::AddressOf && instruction.op != ir::Op::ImageExtent)
            llvm::append_range(values, instruction.operands);
        if (instruction.op == ir::Op::Scalar)
            inputs.scalars.insert(instruction.immediate);
        if (instruction.op == ir::Op::Object)
            inputs.objects.insert(instruction.immediate);
        if (instruction.op == ir::Op::Query)
            inputs.queries.insert(std::get<ir::Query>(instruction.detail));
        inputs.variesInGroup |= instruction.op == ir::Op::Atomic || instruction.op == ir::Op::Undefined;
    }
    inputs.variesInGroup |= inputs.queries.contains(ir::Query::GlobalId) || inputs.queries.contains(ir::Query::LocalId);
    return inputs;
}

Inputs addressInputs(const ir::Kernel& kernel, ir::ValueId access) {
    return inputsOf(kernel, addressOperands(kernel, access));
}

Inputs inputsOf(const ir::Kernel& kernel, const ir::Defect& defect) {
    std::vector<ir::ValueId> roots;
    for (const ir::Event& event : defect.events)
        llvm::append_range(roots, addressOperands(kernel, event.instruction));
    for (const ir::Block& block : kernel.blocks)
        if (block.condition != ir::none)
            roots.push_back(block.condition);
    return inputsOf(kernel, std::move(roots));
}

ir::BlockId blockOf(const ir::Kernel& kernel, ir::ValueId instruction) {
    const auto holds = [&](const ir::Block& block) { return llvm::is_contained(block.instructions, instruction); };
    return llvm::find_if(kernel.blocks, holds) - kernel.blocks.begin();
}

std::optional<Parting> partingBefore(const ir::Kernel& kernel, ir::ValueId barrier) {
    const ir::BlockId target = blockOf(kernel, barrier);
    const auto varies = [&](const ir::Block& block) {
        return block.successors.size() == 2 && inputsOf(kernel, {block.condition}).variesInGroup;
    };
    const auto leavesLoop = [&](const ir::Block& block) {
        for (ir::LoopId id = block.loop; id != ir::none; id = kernel.loops[id].parent) {
            const ir::Loop& loop = kernel.loops[id];
            if (loop.header <= target && target <= loop.last)
                return llvm::any_of(block.successors, [&](ir::BlockId next) { return next > loop.last; });
        }
        return false;
    };

    // Within one iteration of the loops around the barrier.
    std::vector<bool> reaches(kernel.blocks.size());
    for (std::vector<ir::BlockId> pending{target}; !pending.empty();) {
        const ir::BlockId id = pending.back();
        pending.pop_back();
        if (reaches[id])
            continue;
        reaches[id] = true;
        std::ranges::copy_if(kernel.blocks[id].predecessors, std::back_inserter(pending),
                             [&](ir::BlockId before) { return before < target; });
    }
    for (ir::BlockId id = target; id-- > 0;) {
        const ir::Block& block = kernel.blocks[id];
        if (llvm::count_if(block.successors, [&](ir::BlockId next) { return reaches[next]; }) == 1 && varies(block))
            return Parting{id, leavesLoop(block)};
    }
    for (ir::BlockId id = target; id < kernel.blocks.size(); ++id)
        if (leavesLoop(kernel.blocks[id]) && varies(kernel.blocks[id]))
            return Parting{id, true};
    return std::nullopt;
}

} // namespace gridproof::verify
