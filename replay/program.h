// The kernel laid out for running: one array of steps over numbered registers.
//
// Values that are the same for every work-item come first and are shared. The rest, a work-item's frame, are reused
// once a value is dead, so that a group of 65,536 work-items can wait at a barrier in a few megabytes.
#pragma once

#include "replay/usage.h"

#include <array>

namespace gridproof::replay {

using Slot = std::uint32_t;

struct Step {
    enum class Kind : std::uint8_t {
        Integer,
        Instruction,
        Commit, ///< The write Access `source` has stored all its bytes.
        Branch, ///< The end of the block `source`, with its condition in the first operand.
    };

    Kind kind = Kind::Instruction;
    ir::Op op = ir::Op::Constant;
    std::uint8_t width = 0;
    std::uint8_t operandWidth = 0;
    bool isVisible = false; ///< Other work-items can tell when it happens, or it ends an iteration.
    Slot result = 0;
    std::array<Slot, 3> operands{};
    std::uint32_t source = ir::none;
};

struct Edge {
    ir::BlockId target = 0;
    std::vector<std::pair<Slot, Slot>> moves; ///< To the target's phis, from their operands.
    ir::LoopId entered = ir::none;
    ir::LoopId repeated = ir::none;
    bool changesIteration = false;
};

struct Program {
    Program(const ir::Kernel& kernel, const Usage& usage);

    /// Holds 0, for operands that a step lacks.
    static constexpr Slot zero = 0;

    Slot counterOf(ir::LoopId loop) const { return frameStart + loop; }

    /// Whether the value has its register at this step.
    bool isLive(ir::ValueId value, std::uint32_t step) const {
        return lifetimes[value].first <= step && step <= lifetimes[value].second;
    }

    std::vector<Step> steps;
    std::vector<std::uint32_t> blockStarts;
    std::vector<std::array<Edge, 2>> edges; ///< For each block.
    std::vector<Slot> slots;                ///< For each value.
    std::vector<ir::ValueId> uniforms;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> lifetimes;
    Slot frameStart = 0;
    Slot registerCount = 0;
    unsigned widestTile = 1;
};

} // namespace gridproof::replay
