// The canonical form of loops. The flow graph is reducible, so an edge that goes backwards in reverse post-order
// closes a loop. All back edges to a header make one loop, which is how a source loop with `continue` stays one.
#include "frontend/lower/passes/passes.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

namespace gridproof::frontend::lower {
namespace {

using ir::LoopId;

class LoopShaper {
public:
    explicit LoopShaper(Builder& builder) : builder(builder), kernel(builder.kernel), blocks(kernel.blocks) {}

    std::vector<BlockId> run(const std::map<BlockId, ir::SiteId>& loopSites) {
        findLoops();
        if (!kernel.loops.empty()) {
            splitExits();
            findLoops();
            for (const ir::Loop& loop : kernel.loops)
                giveSolePredecessors(loop.header);
            findLoops();
            groupBlocksByLoop();
            closeLoops();
        }
        for (ir::Loop& loop : kernel.loops) {
            const auto site = loopSites.find(loop.header);
            loop.site = site == loopSites.end() ? blocks[loop.header].site : site->second;
        }
        for (const BlockId block : order)
            finishBlock(block);
        return order;
    }

private:
    void setOrder(std::vector<BlockId> newOrder) {
        order = std::move(newOrder);
        position.assign(blocks.size(), none);
        for (std::uint32_t index = 0; index < order.size(); ++index)
            position[order[index]] = index;
    }

    bool isBackEdge(BlockId from, BlockId to) const { return position[from] >= position[to]; }

    /// Outer headers come first, so each block is left with its innermost loop.
    void findLoops() {
        setOrder(reversePostOrder(kernel));
        kernel.loops.clear();
        for (ir::Block& block : blocks)
            block.loop = none;
        for (const BlockId header : order) {
            llvm::SmallVector<BlockId> pending;
            llvm::copy_if(blocks[header].predecessors, std::back_inserter(pending),
                          [&](BlockId from) { return isBackEdge(from, header); });
            if (pending.empty())
                continue;
            const LoopId loop = kernel.loops.size();
            kernel.loops.push_back({header, pending.front(), blocks[header].loop});
            blocks[header].loop = loop;
            while (!pending.empty())
                if (ir::Block& block = blocks[pending.pop_back_val()]; std::exchange(block.loop, loop) != loop)
                    llvm::append_range(pending, block.predecessors);
        }
    }

    bool contains(LoopId loop, BlockId block) const {
        LoopId inner = blocks[block].loop;
        while (inner != loop && inner != none)
            inner = kernel.loops[inner].parent;
        return inner == loop;
    }

    /// Leads the edges from `sources` to `target` through a new block.
    void funnel(llvm::ArrayRef<BlockId> sources, BlockId target) {
        builder.site = blocks[sources.back()].site;
        builder.block = builder.newBlock();
        const std::vector<BlockId> before = blocks[target].predecessors;
        for (const ValueId phi : blocks[target].instructions) {
            if (kernel[phi].op != Op::Phi)
                break;
            std::vector<ValueId> direct;
            llvm::SmallVector<Value> led;
            for (const auto [from, input] : llvm::zip(before, kernel[phi].operands)) {
                if (llvm::is_contained(sources, from))
                    led.push_back(builder.value(input));
                else
                    direct.push_back(input);
            }
            direct.push_back(merge(led));
            kernel.instructions[phi].operands = std::move(direct);
        }
        for (const BlockId from : before)
            if (llvm::is_contained(sources, from)) {
                *llvm::find(blocks[from].successors, target) = builder.block;
                blocks[builder.block].predecessors.push_back(from);
                std::erase(blocks[target].predecessors, from);
            }
        builder.connect(builder.block, target);
    }

    ValueId merge(llvm::ArrayRef<Value> inputs) {
        const bool agree = llvm::all_of(inputs, [&](Value input) { return input.id == inputs[0].id; });
        return agree ? inputs[0].id : builder.add(Op::Phi, inputs[0].width(), inputs).id;
    }

    void splitExits() {
        for (const BlockId from : order)
            for (const BlockId to : std::vector(blocks[from].successors))
                if (!contains(blocks[from].loop, to) && blocks[to].predecessors.size() > 1)
                    funnel({from}, to);
    }

    /// Afterwards the header's predecessors are the preheader and then the latch.
    void giveSolePredecessors(BlockId header) {
        std::vector<BlockId> entries;
        std::vector<BlockId> latches;
        for (const BlockId from : blocks[header].predecessors)
            (isBackEdge(from, header) ? latches : entries).push_back(from);
        if (entries.size() > 1 || blocks[entries[0]].successors.size() > 1)
            funnel(entries, header);
        if (latches.size() > 1 || blocks[header].predecessors[0] == latches[0])
            funnel(latches, header);
    }

    /// Sorting by the positions of the headers around a block, and then by its own, keeps each loop in one piece.
    void groupBlocksByLoop() {
        std::vector<llvm::SmallVector<std::uint32_t, 4>> keys(blocks.size());
        for (const BlockId block : order) {
            keys[block] = {position[block]};
            for (LoopId loop = blocks[block].loop; loop != none; loop = kernel.loops[loop].parent)
                keys[block].insert(keys[block].begin(), position[kernel.loops[loop].header]);
        }
        llvm::sort(order, [&](BlockId a, BlockId b) { return keys[a] < keys[b]; });
        setOrder(order);
    }

    void findDominators() {
        dominator.assign(blocks.size(), none);
        for (const BlockId block : llvm::drop_begin(order))
            for (BlockId other : blocks[block].predecessors) {
                if (isBackEdge(other, block))
                    continue;
                BlockId common = dominator[block] == none ? other : dominator[block];
                while (common != other) {
                    BlockId& later = position[common] > position[other] ? common : other;
                    later = dominator[later];
                }
                dominator[block] = common;
            }
    }

    /// What stands for `value` in `block`: itself, or a phi after each loop that lies between them.
    ValueId valueAt(ValueId value, BlockId block) {
        const LoopId loop = home[value] == none ? none : blocks[home[value]].loop;
        if (contains(loop, block))
            return value;
        BlockId entry = block;
        while (!contains(loop, dominator[entry]))
            entry = dominator[entry];
        if (!exitValues.contains({value, entry})) {
            ir::Instruction phi{Op::Phi, kernel[value].width, {}, 0, kernel[value].site};
            for (const BlockId predecessor : blocks[entry].predecessors)
                phi.operands.push_back(valueAt(value, predecessor));
            const ValueId id = builder.create(std::move(phi)).id;
            blocks[entry].instructions.insert(blocks[entry].instructions.begin(), id);
            home.push_back(entry);
            exitValues[{value, entry}] = id;
        }
        return valueAt(exitValues[{value, entry}], block);
    }

    void closeLoops() {
        findDominators();
        home.assign(kernel.instructions.size(), none);
        for (const BlockId block : order)
            for (const ValueId id : blocks[block].instructions)
                home[id] = block;
        for (const BlockId block : order) {
            for (const ValueId id : std::vector(blocks[block].instructions))
                for (std::size_t index = 0; index < kernel[id].operands.size(); ++index) {
                    const BlockId place = kernel[id].op == Op::Phi ? blocks[block].predecessors[index] : block;
                    const ValueId operand = valueAt(kernel[id].operands[index], place);
                    kernel.instructions[id].operands[index] = operand;
                }
            if (blocks[block].condition != none)
                blocks[block].condition = valueAt(blocks[block].condition, block);
        }
    }

    void finishBlock(BlockId block) {
        // Outside loops a declaration runs once, on bytes that are arbitrary already.
        if (blocks[block].loop == none)
            std::erase_if(blocks[block].instructions, [&](ValueId id) {
                return kernel[id].op == Op::Forget && kernel[id].immediate != forgetsAfterWrites;
            });
        for (const ValueId id : blocks[block].instructions)
            if (auto* sync = std::get_if<ir::Sync>(&kernel.instructions[id].detail))
                for (const BlockId header : std::exchange(sync->leftLoops, {})) {
                    const LoopId loop = blocks[header].loop;
                    if (loop != none && kernel.loops[loop].header == header && !contains(loop, block))
                        sync->leftLoops.push_back(loop);
                }
    }

    Builder& builder;
    ir::Kernel& kernel;
    std::vector<ir::Block>& blocks;
    std::vector<BlockId> order;
    std::vector<std::uint32_t> position; ///< Of each block in `order`.
    std::vector<BlockId> dominator;
    std::vector<BlockId> home; ///< Of each instruction.
    llvm::DenseMap<std::pair<ValueId, BlockId>, ValueId> exitValues;
};

} // namespace

std::vector<BlockId> shapeLoops(Builder& builder, const std::map<BlockId, ir::SiteId>& loopSites) {
    return LoopShaper(builder).run(loopSites);
}

} // namespace gridproof::frontend::lower
