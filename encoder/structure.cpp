#include "encoder/structure.h"

#include <algorithm>
#include <ranges>

namespace gridproof::encoder {
namespace {

using ir::Op;

bool writesMemory(const ir::Instruction& instruction) {
    return instruction.op == Op::Atomic || instruction.op == Op::AsyncCopy || instruction.op == Op::Forget ||
           (instruction.op == Op::Access && std::get<ir::AccessKind>(instruction.detail) == ir::AccessKind::Write);
}

/// How many operands, from the first, an instruction needs whether or not its result is used.
std::size_t essentialOperands(const ir::Instruction& instruction) {
    switch (instruction.op) {
    case Op::Atomic: {
        // What one atomic adds or stores limits what another on the same cell can give.
        const ir::Combine combine = std::get<ir::Atomic>(instruction.detail).combine;
        return combine <= ir::Combine::Sub || combine >= ir::Combine::Replace ? instruction.operands.size() : 2;
    }
    case Op::Access:
    case Op::ImageAccess:
    case Op::AsyncCopy:
    case Op::WaitEvent:
    case Op::Forget:
    case Op::Sync:
    case Op::Assume:
    case Op::Assert: return instruction.operands.size();
    default: return 0;
    }
}

int signedVote(Op op) {
    switch (op) {
    case Op::SLt:
    case Op::SLe:
    case Op::SExt:
    case Op::SDiv:
    case Op::SRem:
    case Op::AShr: return 1;
    case Op::ULt:
    case Op::ULe:
    case Op::ZExt:
    case Op::UDiv:
    case Op::URem:
    case Op::LShr: return -1;
    default: return 0;
    }
}

} // namespace

Structure::Structure(const ir::Kernel& kernel, const ir::Launch& launch, bool storedValuesMatter)
    : kernel_(kernel), launch_(launch), matters_(kernel.instructions.size()), signedVotes_(kernel.instructions.size()),
      targets_(kernel.instructions.size()), written_(kernel.loops.size() + 1) {
    operations_.resize(kernel.loops.size());
    for (const ir::Block& block : kernel.blocks)
        for (ir::LoopId loop = block.loop; loop != ir::none; loop = kernel.loops[loop].parent)
            for (const ir::ValueId id : block.instructions)
                operations_[loop].insert(kernel[id].op);
    findTargets();
    findWrites();
    findHandshakes();
    findWhatMatters(storedValuesMatter);
    findPostDominators();
    for (const auto& block : std::views::reverse(kernel.blocks)) {
        for (const auto& id : std::views::reverse(block.instructions)) {
            const Op op = kernel[id].op;
            const bool passesOn = op == Op::Add || op == Op::Sub || op == Op::Mul || op == Op::Phi || op == Op::Select;
            for (const ir::ValueId operand : kernel[id].operands)
                signedVotes_[operand] += passesOn ? std::clamp(signedVotes_[id], -1, 1) : 2 * signedVote(op);
        }
    }
}

void Structure::findTargets() {
    // Every 32-bit value that is not built from objects by choice alone stands for an unknown object.
    for (bool changed = true; changed;) {
        changed = false;
        for (const ir::Block& block : kernel_.blocks) {
            for (const ir::ValueId id : block.instructions) {
                const ir::Instruction& instruction = kernel_[id];
                Objects& own = targets_[id];
                const std::size_t before = own.size();
                if (instruction.op == Op::Object) {
                    own.insert(instruction.immediate);
                    if (launch_.buffers[instruction.immediate].nullable)
                        own.insert(ir::nullObject);
                } else if (instruction.width != 32) {
                    continue;
                } else if (instruction.op == Op::Phi || instruction.op == Op::Select) {
                    for (std::size_t i = instruction.op == Op::Phi ? 0 : 1; i < instruction.operands.size(); ++i)
                        if (instruction.operands[i] != id)
                            own.insert(targets_[instruction.operands[i]].begin(),
                                       targets_[instruction.operands[i]].end());
                } else if (instruction.op == Op::Constant && instruction.immediate < kernel_.objects.size()) {
                    own.insert(instruction.immediate);
                } else {
                    own.insert(ir::unknownObject);
                }
                changed |= own.size() != before;
            }
        }
    }
}

Objects Structure::storagesOf(ir::ValueId pointer) const {
    Objects storages;
    const auto add = [&](ir::ObjectId object) {
        storages.insert(launch_.buffers[object].storage == ir::none ? object : launch_.buffers[object].storage);
    };
    std::ranges::for_each(targets_[pointer], add);
    return storages;
}

void Structure::findWrites() {
    for (const ir::Block& block : kernel_.blocks) {
        for (const ir::ValueId id : block.instructions) {
            if (!writesMemory(kernel_[id]))
                continue;
            const Objects storages = storagesOf(kernel_[id].operands[0]);
            written_.back().insert(storages.begin(), storages.end());
            for (ir::LoopId loop = block.loop; loop != ir::none; loop = kernel_.loops[loop].parent)
                written_[loop].insert(storages.begin(), storages.end());
        }
    }
}

void Structure::findHandshakes() {
    bool releases = false, hasAtomics = false;
    for (const ir::Instruction& instruction : kernel_.instructions) {
        const auto* atomic = std::get_if<ir::Atomic>(&instruction.detail);
        releases |= instruction.op == Op::Fence || (atomic != nullptr && atomic->releases);
        if (atomic == nullptr)
            continue;
        hasAtomics = true;
        for (const ir::ObjectId object : targets_[instruction.operands[0]])
            hasLocalLocks_ |=
                kernel_.objects[object].space == ir::Space::Local && atomic->combine == ir::Combine::Replace;
    }
    hasHandshakes_ = releases && hasAtomics;
}

void Structure::findWhatMatters(bool storedValuesMatter) {
    std::vector<ir::ValueId> pending, stores;
    const auto need = [&](ir::ValueId value) {
        if (!matters_[value])
            pending.push_back(value);
        matters_[value] = true;
    };
    const auto storagesAt = [this](ir::ValueId access) { return storagesOf(kernel_[access].operands[0]); };
    for (const ir::Block& block : kernel_.blocks) {
        if (block.condition != ir::none)
            need(block.condition);
        for (const ir::ValueId id : block.instructions) {
            const ir::Instruction& instruction = kernel_[id];
            std::for_each_n(instruction.operands.begin(), essentialOperands(instruction), need);
            if (instruction.op == Op::Store || instruction.op == Op::Copy || instruction.op == Op::Fill)
                stores.push_back(id);
        }
    }
    const auto isNeeded = [&](ir::ObjectId storage) {
        return loaded_.contains(storage) ||
               (storedValuesMatter && kernel_.objects[storage].space != ir::Space::Private);
    };
    do {
        while (!pending.empty()) {
            const ir::ValueId id = pending.back();
            pending.pop_back();
            const ir::Instruction& instruction = kernel_[id];
            std::ranges::for_each(instruction.operands, need);
            if (instruction.op == Op::Load || instruction.op == Op::Copy)
                loaded_.merge(storagesAt(instruction.operands.back()));
            else if (instruction.op == Op::Atomic)
                loaded_.merge(storagesAt(id));
        }
        for (const ir::ValueId store : stores)
            if (!matters_[store] && std::ranges::any_of(storagesAt(kernel_[store].operands[0]), isNeeded))
                need(store);
    } while (!pending.empty());
}

ir::BlockId Structure::nodeIn(ir::LoopId region, ir::BlockId block) const {
    ir::BlockId node = block;
    for (ir::LoopId loop = kernel_.blocks[block].loop; loop != region; loop = kernel_.loops[loop].parent) {
        if (loop == ir::none)
            return ir::none;
        node = kernel_.loops[loop].header;
    }
    return node;
}

void Structure::findPostDominators() {
    afterBlock_.assign(kernel_.blocks.size(), ir::none);
    afterLoop_.assign(kernel_.loops.size(), ir::none);
    // Where the edges that leave the blocks from `first` to `last` meet, in a region. `none` is the region's end.
    const auto meeting = [this](ir::LoopId region, ir::BlockId first, ir::BlockId last) {
        std::optional<ir::BlockId> met;
        for (ir::BlockId block = first; block <= last; ++block) {
            for (const ir::BlockId successor : kernel_.blocks[block].successors) {
                if (successor >= first && successor <= last && kernel_.blocks[first].loop != region)
                    continue;
                ir::BlockId a = successor <= last ? ir::none : nodeIn(region, successor), b = met.value_or(a);
                while (a != b) {
                    ir::BlockId& earlier = a < b ? a : b;
                    const ir::LoopId loop = kernel_.blocks[earlier].loop;
                    earlier = loop == region ? afterBlock_[earlier] : afterLoop_[loop];
                }
                met = a;
            }
        }
        return met.value_or(ir::none);
    };
    for (ir::BlockId block = kernel_.blocks.size(); block-- > 0;) {
        const ir::LoopId loop = kernel_.blocks[block].loop;
        afterBlock_[block] = meeting(loop, block, block);
        if (loop != ir::none && kernel_.loops[loop].header == block)
            afterLoop_[loop] = meeting(kernel_.loops[loop].parent, block, kernel_.loops[loop].last);
    }
}

bool Structure::alwaysReaches(ir::BlockId from, ir::BlockId to) const {
    ir::LoopId region = kernel_.blocks[to].loop;
    if (region != ir::none && kernel_.loops[region].header == to)
        region = kernel_.loops[region].parent;
    ir::BlockId node = nodeIn(region, from);
    while (node < to) {
        const ir::LoopId loop = kernel_.blocks[node].loop;
        node = loop == region ? afterBlock_[node] : afterLoop_[loop];
    }
    return node == to;
}

} // namespace gridproof::encoder
