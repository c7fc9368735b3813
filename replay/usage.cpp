#include "replay/usage.h"

#include "ir/evaluate.h"

#include <algorithm>
#include <numeric>
#include <set>

namespace gridproof::replay {
namespace {

using ir::Op;

bool isComparison(const ir::Instruction& instruction) {
    return (instruction.op >= Op::Eq && instruction.op <= Op::SLe) ||
           (instruction.op == Op::Float && instruction.width == 1);
}

bool takesFloats(const ir::Instruction& instruction) {
    const auto* operation = std::get_if<ir::FloatOperation>(&instruction.detail);
    return operation != nullptr && operation->op != ir::FloatOp::FromSigned &&
           operation->op != ir::FloatOp::FromUnsigned;
}

bool namesFloats(const std::string& type) {
    return std::ranges::any_of(std::array{"float", "double", "half"},
                               [&](const char* word) { return type.find(word) != std::string::npos; });
}

bool isTestAndSet(ir::Combine combine) {
    using enum ir::Combine;
    return combine == CompareExchange || combine == Replace || combine == Or || combine == And;
}

/// Whether skipping it could change how other work-items are ordered, or whether the run is legal.
bool mustRun(Op op) { return op == Op::Atomic || (op >= Op::AsyncCopy && op != Op::Assert); }

} // namespace

bool isUniform(const ir::Instruction& instruction) {
    using enum ir::Query;
    if (const auto* query = std::get_if<ir::Query>(&instruction.detail))
        return *query != GlobalId && *query != LocalId && *query != GroupId && *query != LocalSize;
    return instruction.op == Op::Constant || instruction.op == Op::Scalar || instruction.op == Op::Object;
}

Usage::Usage(const ir::Kernel& kernel, const ir::Launch& launch)
    : storage(kernel.objects.size()), values(kernel.instructions.size()), spins(kernel.loops.size()), kernel(kernel),
      launch(launch) {
    for (ir::BlockId block = 0; block < kernel.blocks.size(); ++block) {
        if (kernel.blocks[block].condition != ir::none)
            values[kernel.blocks[block].condition].used = true;
        for (const ir::ValueId value : kernel.blocks[block].instructions) {
            values[value].block = block;
            for (const ir::ValueId operand : kernel[value].operands)
                values[operand].used = true;
            for (const ir::ObjectId object : writtenBy(kernel[value]))
                storage[object].written = true;
        }
    }
    for (const ir::Block& block : kernel.blocks)
        for (const ir::ValueId value : block.instructions)
            noteInstruction(value);
    for (ir::LoopId loop = 0; loop < kernel.loops.size(); ++loop)
        noteWaiting(loop);
    for (ir::ObjectId object = 0; object < kernel.objects.size(); ++object) {
        Storage& use = storage[object];
        if (use.unit == 0)
            use.unit = std::gcd(kernel.objects[object].elementBytes, std::uint64_t{4});
        use.isFloat = (use.isFloat || namesFloats(kernel.objects[object].elementType)) && use.unit > 1;
    }
}

ir::ObjectId Usage::storageOf(ir::ObjectId object) const {
    return launch.buffers[object].storage == ir::none ? object : launch.buffers[object].storage;
}

const std::vector<ir::ObjectId>& Usage::targets(ir::ValueId object) const {
    const auto [entry, isNew] = knownTargets.try_emplace(object);
    std::vector<ir::ObjectId>& found = entry->second;
    if (!isNew)
        return found;
    std::set<ir::ValueId> seen{object};
    for (std::vector pending{object}; !pending.empty();) {
        const ir::Instruction& source = kernel[pending.back()];
        pending.pop_back();
        if (source.op == Op::Phi || source.op == Op::Select) {
            for (std::size_t index = source.op == Op::Select ? 1 : 0; index < source.operands.size(); ++index)
                if (seen.insert(source.operands[index]).second)
                    pending.push_back(source.operands[index]);
        } else if (source.op == Op::Object || source.op == Op::Constant) {
            if (source.immediate < kernel.objects.size())
                found.push_back(source.immediate);
        } else if (source.op != Op::Undefined) {
            found.resize(kernel.objects.size());
            std::iota(found.begin(), found.end(), 0);
            break;
        }
    }
    return found;
}

bool Usage::mayBeShared(ir::ValueId object) const {
    return std::ranges::any_of(targets(object), [&](ir::ObjectId target) {
        return kernel.objects[target].space != ir::Space::Private && storage[storageOf(target)].written;
    });
}

std::vector<ir::ObjectId> Usage::writtenBy(const ir::Instruction& instruction) const {
    const auto* kind = std::get_if<ir::AccessKind>(&instruction.detail);
    std::vector<ir::ObjectId> written;
    if (instruction.op == Op::Atomic || instruction.op == Op::AsyncCopy || (kind && *kind == ir::AccessKind::Write))
        for (const ir::ObjectId target : targets(instruction.operands[0]))
            written.push_back(storageOf(target));
    return written;
}

void Usage::noteInstruction(ir::ValueId value) {
    const ir::Instruction& instruction = kernel[value];
    const auto noteRead = [&](ir::ValueId object, unsigned width, bool isFloat) {
        readsShared = readsShared || mayBeShared(object);
        for (const ir::ObjectId target : targets(object)) {
            Storage& use = storage[storageOf(target)];
            if (use.unit == 0 && std::has_single_bit(width / 8))
                use.unit = width / 8;
            use.isFloat = use.isFloat || (isFloat && use.unit == width / 8);
        }
    };
    const auto objectOf = [&](const ir::Instruction& load) { return kernel[load.operands[0]].operands[0]; };

    const auto isFixed = [&](ir::ObjectId target) {
        return kernel.objects[target].space > ir::Space::Local && !storage[storageOf(target)].written;
    };
    const bool isPure =
        ir::isIntegerOperation(instruction.op) || instruction.op == Op::Float || instruction.op == Op::Load ||
        (instruction.op == Op::Access && std::ranges::all_of(targets(instruction.operands[0]), isFixed));
    values[value].isSameForAll =
        isUniform(instruction) || (isPure && std::ranges::all_of(instruction.operands, [&](ir::ValueId operand) {
                                       return values[operand].isSameForAll;
                                   }));
    if (instruction.op == Op::Load)
        noteRead(objectOf(instruction), instruction.width, false);
    for (const ir::ValueId operand : instruction.operands) {
        if (kernel[operand].op == Op::Load && takesFloats(instruction))
            noteRead(objectOf(kernel[operand]), kernel[operand].width, true);
        if (kernel[operand].op == Op::Constant && isComparison(instruction))
            constants.push_back(kernel[operand].immediate);
    }
    if (const auto* sync = std::get_if<ir::Sync>(&instruction.detail))
        leftLoops.insert(leftLoops.end(), sync->leftLoops.begin(), sync->leftLoops.end());
    if (const auto* atomic = std::get_if<ir::Atomic>(&instruction.detail); atomic != nullptr && values[value].used) {
        noteRead(instruction.operands[0], instruction.width, false);
        values[value].locks = isTestAndSet(atomic->combine) || kernel.blocks[values[value].block].loop != ir::none;
        hasLocks = hasLocks || values[value].locks;
        readsAtomically = hasHandshakes = true;
    }
    if (const auto* atomic = std::get_if<ir::Atomic>(&instruction.detail))
        hasHandshakes = hasHandshakes || atomic->releases;
    hasHandshakes = hasHandshakes || instruction.op == Op::Fence;
}

/// The values of the loop that a condition is computed from, without going through memory.
std::vector<ir::ValueId> Usage::sliceOf(ir::ValueId condition, ir::LoopId loop) const {
    std::vector<ir::ValueId> slice;
    std::set<ir::ValueId> seen;
    for (std::vector pending{condition}; !pending.empty();) {
        const ir::ValueId value = pending.back();
        pending.pop_back();
        if (!isInside(values[value].block, loop) || !seen.insert(value).second)
            continue;
        slice.push_back(value);
        const ir::Instruction& instruction = kernel[value];
        if (instruction.op != Op::Atomic)
            pending.insert(pending.end(), instruction.operands.begin(), instruction.operands.end());
    }
    return slice;
}

bool Usage::isCounter(ir::ValueId value, ir::LoopId loop) const {
    return kernel[value].op == Op::Phi && values[value].block == kernel.loops[loop].header &&
           std::ranges::any_of(kernel[value].operands, [&](ir::ValueId next) {
               return isInside(values[next].block, loop) && kernel[next].op >= Op::Add && kernel[next].op <= Op::AShr;
           });
}

void Usage::noteWaiting(ir::LoopId loop) {
    if (!readsShared)
        return;
    std::vector<ir::ValueId> tested;
    for (ir::BlockId id = kernel.loops[loop].header; id <= kernel.loops[loop].last; ++id) {
        const ir::Block& block = kernel.blocks[id];
        if (block.condition == ir::none || block.loop != loop)
            continue;
        const bool exits = !isInside(block.successors[0], loop) || !isInside(block.successors[1], loop);
        for (const ir::ValueId value : sliceOf(block.condition, loop)) {
            if (exits && isCounter(value, loop))
                return;
            if (kernel[value].op == Op::Atomic ||
                (kernel[value].op == Op::Access && mayBeShared(kernel[value].operands[0])))
                tested.push_back(value);
        }
    }
    spins[loop] = !tested.empty();
    for (const ir::ValueId value : tested)
        values[value].polls = true;
}

bool Usage::decidesIteration(ir::BlockId block) const {
    return std::ranges::any_of(leftLoops, [&](ir::LoopId loop) { return kernel.loops[loop].header == block; });
}

// Blocks are in reverse post-order and loops are contiguous, so the paths have met when one block is left to visit.
const Region& Usage::region(ir::BlockId branch) const {
    const auto [entry, isNew] = knownRegions.try_emplace(branch);
    Region& region = entry->second;
    if (!isNew)
        return region;
    std::set<ir::BlockId> frontier(kernel.blocks[branch].successors.begin(), kernel.blocks[branch].successors.end());
    std::set<ir::BlockId> visited;
    region.skippable = !hasHandshakes;
    while (frontier.size() > 1) {
        const ir::BlockId id = frontier.extract(frontier.begin()).value();
        const ir::Block& block = kernel.blocks[id];
        if (block.successors.empty())
            return region = {};
        visited.insert(id);
        for (const ir::BlockId next : block.successors)
            if (!visited.contains(next))
                frontier.insert(next);
        region.skippable = region.skippable && !decidesIteration(id);
        for (const ir::ValueId value : block.instructions) {
            region.skippable = region.skippable && !mustRun(kernel[value].op);
            std::ranges::copy(writtenBy(kernel[value]), std::back_inserter(region.written));
        }
    }
    region.join = *frontier.begin();
    region.blocks.assign(visited.begin(), visited.end());
    region.skippable = region.skippable && region.join > branch &&
                       std::ranges::find(region.written, ir::unknownObject) == region.written.end();
    return region;
}

} // namespace gridproof::replay
