#include "frontend/lower/passes/passes.h"

#include <llvm/ADT/STLExtras.h>

namespace gridproof::frontend::lower {
namespace {

/// Keeps the listed items in that order, and returns the new index of each old one.
template <typename T>
std::vector<std::uint32_t> keepInOrder(std::vector<T>& items, const std::vector<std::uint32_t>& order) {
    std::vector<std::uint32_t> indices(items.size(), none);
    std::vector<T> kept;
    kept.reserve(order.size());
    for (const std::uint32_t index : order) {
        indices[index] = kept.size();
        kept.push_back(std::move(items[index]));
    }
    items = std::move(kept);
    return indices;
}

void translate(llvm::MutableArrayRef<std::uint32_t> references, const std::vector<std::uint32_t>& indices) {
    for (std::uint32_t& reference : references)
        if (reference != none)
            reference = indices[reference];
}

void placeLeaves(ir::Kernel& kernel) {
    std::vector<ValueId> leaves;
    const auto use = [&](ValueId id) {
        if (id != none && isLeaf(kernel[id].op))
            leaves.push_back(id);
    };
    for (const ir::Block& block : kernel.blocks) {
        use(block.condition);
        for (const ValueId id : block.instructions)
            llvm::for_each(kernel[id].operands, use);
    }
    llvm::sort(leaves);
    std::vector<ValueId>& first = kernel.blocks[0].instructions;
    first.insert(first.begin(), leaves.begin(), std::unique(leaves.begin(), leaves.end()));
}

void dropUnusedObjects(ir::Kernel& kernel, std::size_t keptObjects) {
    std::vector<ir::ObjectId> used;
    used.reserve(kernel.objects.size());
    for (ir::ObjectId id = 0; id < keptObjects; ++id)
        used.push_back(id);
    for (const ir::Instruction& instruction : kernel.instructions)
        if (instruction.op == Op::Object && instruction.immediate >= keptObjects)
            used.push_back(instruction.immediate);
    const auto indices = keepInOrder(kernel.objects, used);
    translate(kernel.dynamicShared, indices);
    for (ir::Instruction& instruction : kernel.instructions)
        if (instruction.op == Op::Object)
            instruction.immediate = indices[instruction.immediate];
}

} // namespace

void renumber(ir::Kernel& kernel, const std::vector<BlockId>& order, std::size_t keptObjects) {
    const auto blocks = keepInOrder(kernel.blocks, order);
    for (ir::Loop& loop : kernel.loops) {
        loop.header = blocks[loop.header];
        loop.last = blocks[loop.last];
    }
    placeLeaves(kernel);

    std::vector<ValueId> sequence;
    for (const ir::Block& block : kernel.blocks)
        llvm::append_range(sequence, block.instructions);
    const auto values = keepInOrder(kernel.instructions, sequence);
    for (ir::Instruction& instruction : kernel.instructions)
        translate(instruction.operands, values);
    for (ir::Block& block : kernel.blocks) {
        translate(block.instructions, values);
        translate(block.condition, values);
        translate(block.predecessors, blocks);
        translate(block.successors, blocks);
    }
    dropUnusedObjects(kernel, keptObjects);
}

} // namespace gridproof::frontend::lower
