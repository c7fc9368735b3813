#include "frontend/lower/passes/passes.h"

#include <llvm/ADT/STLExtras.h>

namespace gridproof::frontend::lower {
namespace {

void disconnect(ir::Kernel& kernel, BlockId from, BlockId to) {
    std::erase(kernel.blocks[from].successors, to);
    ir::Block& target = kernel.blocks[to];
    const auto position = llvm::find(target.predecessors, from) - target.predecessors.begin();
    target.predecessors.erase(target.predecessors.begin() + position);
    for (const ValueId id : target.instructions)
        if (ir::Instruction& phi = kernel.instructions[id]; phi.op == Op::Phi)
            phi.operands.erase(phi.operands.begin() + position);
}

std::vector<BlockId> dropUnreachable(ir::Kernel& kernel) {
    std::vector<BlockId> order = reversePostOrder(kernel);
    std::vector<bool> isReached(kernel.blocks.size());
    for (const BlockId block : order)
        isReached[block] = true;
    for (BlockId block = 0; block < kernel.blocks.size(); ++block)
        while (!isReached[block] && !kernel.blocks[block].successors.empty())
            disconnect(kernel, block, kernel.blocks[block].successors.back());
    return order;
}

/// The one value that a phi has besides itself, if it has only one.
Value soleInput(Value phi) {
    ValueId sole = none;
    for (const ValueId input : phi->operands) {
        if (input == phi.id || input == sole)
            continue;
        if (sole != none)
            return {};
        sole = input;
    }
    return phi.builder->value(sole);
}

Value refold(Builder& builder, Value instruction) {
    if (instruction->op == Op::Phi)
        return soleInput(instruction);
    if (instruction->op < Op::Add || instruction->op > Op::AddressOf)
        return {};
    llvm::SmallVector<Value, 3> operands;
    for (const ValueId operand : instruction->operands)
        operands.push_back(builder.value(operand));
    const Builder::Detail detail = instruction->detail;
    return fold(builder, instruction->op, instruction->width, operands, detail);
}

bool sweep(Builder& builder, BlockId id) {
    bool changed = false;
    builder.rewrite(id, [&](Value instruction) {
        if (const Value simpler = refold(builder, instruction)) {
            builder.replace(instruction, simpler);
            changed = true;
        } else {
            builder.keep(instruction);
        }
    });
    ir::Block& block = builder.kernel.blocks[id];
    if (block.condition == none || builder.kernel[block.condition].op != Op::Constant)
        return changed;
    disconnect(builder.kernel, id, block.successors[builder.kernel[block.condition].immediate]);
    block.condition = none;
    return true;
}

/// A loop's header has two predecessors, so it keeps its number, by which its source loop is known.
void absorbSuccessors(ir::Kernel& kernel, BlockId id) {
    ir::Block& block = kernel.blocks[id];
    while (block.successors.size() == 1 && kernel.blocks[block.successors[0]].predecessors.size() == 1) {
        const BlockId absorbed = block.successors[0];
        ir::Block next = std::exchange(kernel.blocks[absorbed], {});
        llvm::append_range(block.instructions, next.instructions);
        block.successors = std::move(next.successors);
        block.condition = next.condition;
        block.site = next.site;
        for (const BlockId successor : block.successors)
            *llvm::find(kernel.blocks[successor].predecessors, absorbed) = id;
    }
}

bool hasEffect(Op op) { return op >= Op::Access && op != Op::Load && op != Op::Collective; }

void dropDeadValues(ir::Kernel& kernel, const std::vector<BlockId>& order) {
    std::vector<bool> isLive(kernel.instructions.size());
    std::vector<ValueId> pending;
    const auto use = [&](ValueId id) {
        if (id != none && !isLive[id]) {
            isLive[id] = true;
            pending.push_back(id);
        }
    };
    for (const BlockId block : order) {
        use(kernel.blocks[block].condition);
        for (const ValueId id : kernel.blocks[block].instructions)
            if (hasEffect(kernel[id].op))
                use(id);
    }
    while (!pending.empty()) {
        const ValueId id = pending.back();
        pending.pop_back();
        llvm::for_each(kernel[id].operands, use);
    }
    for (ir::Block& block : kernel.blocks)
        std::erase_if(block.instructions, [&](ValueId id) { return !isLive[id]; });
}

} // namespace

std::vector<BlockId> reversePostOrder(const ir::Kernel& kernel) {
    std::vector<BlockId> order;
    std::vector<bool> isSeen(kernel.blocks.size());
    std::vector<std::pair<BlockId, std::size_t>> path{{0, kernel.blocks[0].successors.size()}};
    while (!path.empty()) {
        auto& [block, unvisited] = path.back();
        if (unvisited == 0) {
            order.push_back(block);
            path.pop_back();
        } else if (const BlockId next = kernel.blocks[block].successors[--unvisited]; !isSeen[next]) {
            isSeen[next] = true;
            path.emplace_back(next, kernel.blocks[next].successors.size());
        }
    }
    std::reverse(order.begin(), order.end());
    return order;
}

void simplify(Builder& builder) {
    std::vector<BlockId> order;
    for (bool changed = true; changed;) {
        changed = false;
        order = dropUnreachable(builder.kernel);
        // A loop that has just been cut off is skipped: its values could fold in circles.
        std::vector<bool> isReached(builder.kernel.blocks.size());
        isReached[0] = true;
        for (const BlockId block : order) {
            if (!isReached[block])
                continue;
            changed |= sweep(builder, block);
            for (const BlockId successor : builder.kernel.blocks[block].successors)
                isReached[successor] = true;
        }
    }
    for (const BlockId block : order)
        absorbSuccessors(builder.kernel, block);
    dropDeadValues(builder.kernel, order);
}

} // namespace gridproof::frontend::lower
