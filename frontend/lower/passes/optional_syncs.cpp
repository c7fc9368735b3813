// OpenCL's shuffles and non-uniform collectives may be called by part of a sub-group, which a Sync would report as
// divergence. So they keep their Sync, and with it their exact results, only where all members plainly arrive together.
#include "frontend/lower/passes/passes.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/STLExtras.h>

namespace gridproof::frontend::lower {
namespace {

/// For each block, those that every path from it to an exit passes.
std::vector<llvm::BitVector> postDominators(const ir::Kernel& kernel, const std::vector<BlockId>& order) {
    std::vector<llvm::BitVector> sets(kernel.blocks.size());
    for (const BlockId block : order)
        sets[block].resize(kernel.blocks.size(), true);
    for (bool changed = true; changed;) {
        changed = false;
        for (const BlockId block : llvm::reverse(order)) {
            llvm::BitVector set(kernel.blocks.size(), !kernel.blocks[block].successors.empty());
            for (const BlockId successor : kernel.blocks[block].successors)
                set &= sets[successor];
            set.set(block);
            changed |= std::exchange(sets[block], set) != set;
        }
    }
    return sets;
}

class Divergence {
public:
    explicit Divergence(const ir::Kernel& kernel)
        : isDivergent(kernel.blocks.size()), kernel(kernel), varies(kernel.instructions.size()) {
        const std::vector<BlockId> order = reversePostOrder(kernel);
        const auto joins = postDominators(kernel, order);
        for (bool changed = true; std::exchange(changed, false);)
            for (const BlockId block : order) {
                const bool joinsPaths =
                    llvm::any_of(kernel.blocks[block].predecessors, [&](BlockId from) { return isDivergent[from]; });
                for (const ValueId id : kernel.blocks[block].instructions)
                    if (!varies[id] &&
                        (isDivergent[block] || (joinsPaths && kernel[id].op == Op::Phi) || computesVarying(id)))
                        changed = varies[id] = true;
                if (const ValueId condition = kernel.blocks[block].condition; condition != none && isVarying(condition))
                    changed |= markUntilJoin(block, joins[block]);
            }
    }

    std::vector<bool> isDivergent;

private:
    bool isVarying(ValueId id) const {
        const auto* query = std::get_if<ir::Query>(&kernel[id].detail);
        return varies[id] || (query && (*query == ir::Query::LocalId || *query == ir::Query::GlobalId));
    }

    /// Only `get_sub_group_id` and its kin divide by the sub-group's size in 64 bits; the source sees 32 of them.
    bool isSubGroupId(const ir::Instruction& instruction) const {
        const auto* divisor =
            instruction.op == Op::UDiv ? std::get_if<ir::Query>(&kernel[instruction.operands[1]].detail) : nullptr;
        return divisor && *divisor == ir::Query::SubGroupSize;
    }

    bool computesVarying(ValueId id) const {
        const Op op = kernel[id].op;
        if (op == Op::Undefined || op == Op::Unknown || op == Op::Load || op == Op::Atomic || op == Op::Collective)
            return true;
        return !isSubGroupId(kernel[id]) &&
               llvm::any_of(kernel[id].operands, [&](ValueId operand) { return isVarying(operand); });
    }

    bool markUntilJoin(BlockId branch, const llvm::BitVector& joins) {
        bool changed = false;
        llvm::BitVector isSeen = joins;
        isSeen.reset(branch);
        std::vector<BlockId> pending = kernel.blocks[branch].successors;
        while (!pending.empty()) {
            const BlockId block = pending.back();
            pending.pop_back();
            if (isSeen[block])
                continue;
            isSeen.set(block);
            changed |= !isDivergent[block];
            isDivergent[block] = true;
            llvm::append_range(pending, kernel.blocks[block].successors);
        }
        return changed;
    }

    const ir::Kernel& kernel;
    std::vector<bool> varies;
};

} // namespace

bool dropDivergentSyncs(Builder& builder, llvm::ArrayRef<ValueId> optionalSyncs) {
    if (optionalSyncs.empty())
        return false;
    const auto isOptional = [&](ValueId id) {
        return std::binary_search(optionalSyncs.begin(), optionalSyncs.end(), id);
    };
    const Divergence divergence(builder.kernel);
    for (const BlockId block : reversePostOrder(builder.kernel))
        if (divergence.isDivergent[block])
            builder.rewrite(block, [&](Value instruction) {
                if (instruction->op == Op::Collective && isOptional(instruction->operands[0])) {
                    const std::string name = std::get<ir::Sync>(instruction.operand(0)->detail).name;
                    builder.replace(instruction,
                                    builder.unknown(instruction.width(), "`" + name + "` in part of a sub-group"));
                } else if (!isOptional(instruction.id)) {
                    builder.keep(instruction);
                }
            });
    return true;
}

} // namespace gridproof::frontend::lower
