#include "tests/lower/well_formed.h"

#include <algorithm>
#include <stdexcept>

namespace gridproof::tests {
namespace {

using namespace ir;

void require(bool holds, const char* promise, std::uint32_t subject) {
    if (!holds)
        throw std::logic_error(promise + (" (" + std::to_string(subject) + ")"));
}

class Checker {
public:
    explicit Checker(const Kernel& kernel)
        : kernel(kernel), home(kernel.instructions.size(), none), dominator(kernel.blocks.size(), none) {}

    void run() {
        for (BlockId id = 0; id < kernel.blocks.size(); ++id)
            checkEdges(id);
        for (LoopId id = 0; id < kernel.loops.size(); ++id)
            checkLoop(id);
        for (ValueId id = 0; id < kernel.instructions.size(); ++id) {
            require(home[id] != none, "each instruction is in a block", id);
            checkUses(id);
            checkWidths(id);
        }
        for (BlockId id = 0; id < kernel.blocks.size(); ++id)
            if (const ValueId condition = kernel.blocks[id].condition; condition != none)
                require(kernel[condition].width == 1 && isAvailable(condition, id), "a condition is at hand", id);
    }

private:
    bool isInside(BlockId block, LoopId loop) const {
        return loop == none || (kernel.loops[loop].header <= block && block <= kernel.loops[loop].last);
    }

    bool isAvailable(ValueId value, BlockId block) const {
        if (!isInside(block, kernel.blocks[home[value]].loop))
            return false;
        while (block > home[value])
            block = dominator[block];
        return block == home[value];
    }

    void checkEdges(BlockId id) {
        const Block& block = kernel.blocks[id];
        require(block.successors.size() <= 2 && (block.successors.size() == 2) == (block.condition != none),
                "a choice has a condition", id);
        require(block.successors.size() < 2 || block.successors[0] != block.successors[1], "successors differ", id);
        for (const BlockId next : block.successors) {
            require(std::ranges::count(kernel.blocks[next].predecessors, id) == 1, "edges have two ends", id);
            require(next > id || (block.loop != none && kernel.loops[block.loop].header == next),
                    "only back edges go backwards", id);
            require(isInside(next, block.loop) || kernel.blocks[next].predecessors.size() == 1, "exits are not shared",
                    id);
        }
        for (BlockId other : block.predecessors) {
            require(std::ranges::count(kernel.blocks[other].successors, id) == 1, "edges have two ends", id);
            if (other >= id)
                continue;
            BlockId& common = dominator[id];
            for (common = common == none ? other : common; common != other;) {
                BlockId& later = common > other ? common : other;
                later = dominator[later];
            }
        }
        require((id == 0) == (dominator[id] == none), "blocks are reachable", id);
        require(isInside(id, block.loop), "a block is within its loop", id);
        require(
            std::ranges::is_partitioned(block.instructions, [&](ValueId value) { return kernel[value].op == Op::Phi; }),
            "phis come first", id);
        for (const ValueId value : block.instructions)
            home[value] = id;
    }

    void checkLoop(LoopId id) const {
        const Loop& loop = kernel.loops[id];
        const std::vector<BlockId>& entries = kernel.blocks[loop.header].predecessors;
        require(entries.size() == 2 && entries[0] < loop.header && entries[1] == loop.last,
                "a header has a preheader and a latch", id);
        require(loop.parent == none || loop.parent < id, "outer loops come first", id);
        for (BlockId block = loop.header; block <= loop.last; ++block) {
            LoopId inner = kernel.blocks[block].loop;
            while (inner != id && inner != none)
                inner = kernel.loops[inner].parent;
            require(inner == id, "a loop is in one piece", id);
        }
    }

    void checkUses(ValueId id) const {
        const Instruction& instruction = kernel[id];
        const Block& block = kernel.blocks[home[id]];
        const bool isPhi = instruction.op == Op::Phi;
        require(instruction.op > Op::Query || home[id] == 0, "leaves are in block 0", id);
        require(instruction.op != Op::Unknown || instruction.operands.empty(), "pointers are traced", id);
        require(instruction.op < Op::Access || instruction.site != none, "an effect has a site", id);
        require(!isPhi || instruction.operands.size() == block.predecessors.size(), "a phi has all its inputs", id);
        for (std::size_t index = 0; index < instruction.operands.size(); ++index) {
            const ValueId operand = instruction.operands[index];
            require(operand != none && (isPhi || operand < id), "definitions come first", id);
            require(isAvailable(operand, isPhi ? block.predecessors[index] : home[id]), "operands are at hand", id);
        }
    }

    void checkWidths(ValueId id) const {
        const Instruction& instruction = kernel[id];
        const Op op = instruction.op;
        const auto width = [&](std::size_t index) { return kernel[instruction.operands.at(index)].width; };
        const std::size_t count = instruction.operands.size();
        require(instruction.width <= 64 && (op >= Op::Access || instruction.width != 0), "values have 1 to 64 bits",
                id);
        if (op == Op::Phi || op == Op::Select || (op >= Op::Add && op <= Op::LeadingZeros))
            for (std::size_t index = op == Op::Select ? 1 : 0; index < count; ++index)
                require(width(index) == instruction.width, "operands have the result's width", id);
        if (op == Op::Access || op == Op::Atomic)
            require(width(0) == 32 && width(1) == 64, "a pointer is an object and an offset", id);
        if (op == Op::Load || op == Op::Store) {
            const unsigned bits = op == Op::Load ? instruction.width : width(1);
            const Instruction& access = kernel[instruction.operands[0]];
            require(access.op == Op::Access && bits % 8 == 0 &&
                        instruction.immediate + bits / 8 <= kernel[access.operands[2]].immediate,
                    "a value moves within its access", id);
        }
    }

    const Kernel& kernel;
    std::vector<BlockId> home;
    std::vector<BlockId> dominator;
};

} // namespace

std::string brokenPromise(const ir::Kernel& kernel) {
    try {
        Checker(kernel).run();
        return "";
    } catch (const std::logic_error& broken) {
        return broken.what();
    }
}

} // namespace gridproof::tests
