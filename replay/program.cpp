#include "replay/program.h"

#include "ir/evaluate.h"

#include <algorithm>
#include <queue>

namespace gridproof::replay {
namespace {

using ir::Op;

bool fillsAccess(Op op) { return op == Op::Store || op == Op::Copy || op == Op::Fill; }

bool isWriteAccess(const ir::Instruction& instruction) {
    return instruction.op == Op::Access && std::get<ir::AccessKind>(instruction.detail) == ir::AccessKind::Write;
}

class Builder {
public:
    Builder(const ir::Kernel& kernel, const Usage& usage, Program& program)
        : kernel(kernel), usage(usage), program(program) {}

    void build() {
        program.slots.assign(kernel.instructions.size(), Program::zero);
        program.lifetimes.assign(kernel.instructions.size(), {ir::none, 0});
        for (ir::BlockId block = 0; block < kernel.blocks.size(); ++block)
            layOut(block);
        program.blockStarts.push_back(program.steps.size());
        findLifetimes();
        assignSlots();
        for (Step& step : program.steps)
            resolve(step);
        for (ir::BlockId block = 0; block < kernel.blocks.size(); ++block) {
            program.edges.emplace_back();
            for (std::size_t side = 0; side < kernel.blocks[block].successors.size(); ++side)
                program.edges.back()[side] = edge(block, kernel.blocks[block].successors[side]);
        }
    }

private:
    bool isVisible(const ir::Instruction& instruction) const {
        if (instruction.op == Op::Access || instruction.op == Op::ImageAccess)
            return usage.mayBeShared(instruction.operands[0]);
        return instruction.op == Op::Atomic || instruction.op == Op::Sync;
    }

    void layOut(ir::BlockId id) {
        const ir::Block& block = kernel.blocks[id];
        const auto accessOf = [&](ir::ValueId value) {
            if (fillsAccess(kernel[value].op))
                return kernel[value].operands[0];
            return isWriteAccess(kernel[value]) ? value : ir::none;
        };
        std::map<ir::ValueId, ir::ValueId> lastStores;
        for (const ir::ValueId value : block.instructions)
            lastStores[accessOf(value)] = value;

        program.blockStarts.push_back(program.steps.size());
        for (const ir::ValueId value : block.instructions) {
            const ir::Instruction& instruction = kernel[value];
            if (isUniform(instruction)) {
                program.uniforms.push_back(value);
            } else if (instruction.op != Op::Phi) {
                const auto kind =
                    ir::isIntegerOperation(instruction.op) ? Step::Kind::Integer : Step::Kind::Instruction;
                program.steps.push_back({.kind = kind, .isVisible = isVisible(instruction), .source = value});
            }
            if (const ir::ValueId access = accessOf(value); access != ir::none && lastStores[access] == value)
                program.steps.push_back({.kind = Step::Kind::Commit, .source = access});
            if (const auto* sync = std::get_if<ir::Sync>(&instruction.detail))
                program.widestTile = std::max(program.widestTile, sync->tile);
        }
        const bool repeats = std::ranges::any_of(block.successors, [id](ir::BlockId next) { return next <= id; });
        program.steps.push_back({.kind = Step::Kind::Branch, .isVisible = repeats, .source = id});
    }

    std::uint32_t endOf(ir::BlockId block) const { return program.blockStarts[block + 1] - 1; }

    void cover(ir::ValueId value, std::uint32_t step) {
        auto& [first, last] = program.lifetimes[value];
        first = std::min(first, step);
        last = std::max(last, step);
    }

    /// A value from outside a loop is needed again in every iteration.
    void use(ir::ValueId value, ir::BlockId block, std::uint32_t step) {
        for (ir::LoopId loop = kernel.blocks[block].loop;
             loop != ir::none && !usage.isInside(usage.values[value].block, loop); loop = kernel.loops[loop].parent)
            step = endOf(kernel.loops[loop].last);
        cover(value, step);
    }

    void findLifetimes() {
        for (ir::BlockId id = 0; id < kernel.blocks.size(); ++id) {
            const ir::Block& block = kernel.blocks[id];
            for (const ir::ValueId value : block.instructions) {
                for (std::size_t from = 0; kernel[value].op == Op::Phi && from < block.predecessors.size(); ++from) {
                    const ir::BlockId predecessor = block.predecessors[from];
                    use(kernel[value].operands[from], predecessor, endOf(predecessor));
                    cover(value, endOf(predecessor));
                    cover(value, program.blockStarts[id]);
                }
            }
            for (std::uint32_t at = program.blockStarts[id]; at < endOf(id); ++at) {
                const ir::ValueId value = program.steps[at].source;
                const ir::Instruction& instruction = kernel[value];
                use(value, id, at);
                for (const ir::ValueId operand : instruction.operands)
                    use(operand, id, at);
                if (instruction.op == Op::Copy || instruction.op == Op::Fill)
                    use(kernel[instruction.operands[0]].operands[2], id, at);
            }
            if (block.condition != ir::none)
                use(block.condition, id, endOf(id));
        }
    }

    void assignSlots() {
        Slot next = Program::zero + 1;
        for (const ir::ValueId value : program.uniforms)
            program.slots[value] = next++;
        program.frameStart = next;
        next += kernel.loops.size();

        std::vector<std::pair<std::uint32_t, ir::ValueId>> births;
        for (ir::ValueId value = 0; value < kernel.instructions.size(); ++value)
            if (program.slots[value] == Program::zero && program.lifetimes[value].first != ir::none)
                births.emplace_back(program.lifetimes[value].first, value);
        std::ranges::sort(births);
        using Lease = std::pair<std::uint32_t, Slot>;
        std::priority_queue<Lease, std::vector<Lease>, std::greater<>> leases;
        for (const auto& [birth, value] : births) {
            if (!leases.empty() && leases.top().first < birth) {
                program.slots[value] = leases.top().second;
                leases.pop();
            } else {
                program.slots[value] = next++;
            }
            leases.emplace(program.lifetimes[value].second, program.slots[value]);
        }
        program.registerCount = next;
    }

    void resolve(Step& step) const {
        if (step.kind == Step::Kind::Branch) {
            if (const ir::ValueId condition = kernel.blocks[step.source].condition; condition != ir::none)
                step.operands[0] = program.slots[condition];
            return;
        }
        const ir::Instruction& instruction = kernel[step.source];
        step.op = instruction.op;
        step.width = instruction.width;
        step.result = program.slots[step.source];
        step.operandWidth = instruction.operands.empty() ? 0 : kernel[instruction.operands[0]].width;
        for (std::size_t index = 0; index < std::min(instruction.operands.size(), step.operands.size()); ++index)
            step.operands[index] = program.slots[instruction.operands[index]];
    }

    Edge edge(ir::BlockId from, ir::BlockId to) const {
        const ir::Block& target = kernel.blocks[to];
        Edge edge{.target = to, .changesIteration = to <= from || target.loop != kernel.blocks[from].loop};
        const auto index = std::ranges::find(target.predecessors, from) - target.predecessors.begin();
        for (const ir::ValueId value : target.instructions)
            if (kernel[value].op == Op::Phi)
                edge.moves.emplace_back(program.slots[value], program.slots[kernel[value].operands[index]]);
        if (target.loop != ir::none && kernel.loops[target.loop].header == to)
            (to <= from ? edge.repeated : edge.entered) = target.loop;
        return edge;
    }

    const ir::Kernel& kernel;
    const Usage& usage;
    Program& program;
};

} // namespace

Program::Program(const ir::Kernel& kernel, const Usage& usage) { Builder(kernel, usage, *this).build(); }

} // namespace gridproof::replay
