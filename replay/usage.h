// What the kernel's text tells replay: which objects it writes, where it waits for others, and what data it may react
// to.
#pragma once

#include "ir/launch.h"

#include <map>

namespace gridproof::replay {

/// The blocks that a branch decides between, up to where its paths meet again.
struct Region {
    ir::BlockId join = ir::none; ///< None if a path exits first.
    std::vector<ir::BlockId> blocks;
    /// It only computes and accesses memory, so a run can jump to `join` and give up what it may have changed.
    bool skippable = false;
    std::vector<ir::ObjectId> written; ///< Storage.
};

/// A leaf that is the same for every work-item.
bool isUniform(const ir::Instruction& instruction);

class Usage {
public:
    Usage(const ir::Kernel& kernel, const ir::Launch& launch);

    struct Storage {
        bool written = false;
        unsigned unit = 0; ///< The bytes of a typical load: 1, 2, 4 or 8.
        bool isFloat = false;
    };

    struct Value {
        ir::BlockId block = ir::none;
        bool used = false;
        bool isSameForAll = false; ///< It is computed from uniform leaves and memory that never changes.
        bool polls = false;        ///< An Access or Atomic whose result a spinning loop tests.
        bool locks = false;        ///< An Atomic that may take a lock, with or without a fence.
    };

    ir::ObjectId storageOf(ir::ObjectId object) const;

    /// The objects that an object value may be.
    const std::vector<ir::ObjectId>& targets(ir::ValueId object) const;

    /// Whether an object value may be memory that another work-item writes.
    bool mayBeShared(ir::ValueId object) const;

    const Region& region(ir::BlockId branch) const;

    bool isInside(ir::BlockId block, ir::LoopId loop) const {
        return kernel.loops[loop].header <= block && block <= kernel.loops[loop].last;
    }

    std::vector<Storage> storage; ///< For each object.
    std::vector<Value> values;
    std::vector<bool> spins;              ///< For each loop: it has no counter, and tests shared memory.
    std::vector<std::uint64_t> constants; ///< Those that it compares with.
    bool readsAtomically = false;         ///< It uses the result of an atomic.
    bool readsShared = false;             ///< What it reads may depend on the schedule.
    bool hasLocks = false;
    bool hasHandshakes = false; ///< Memory may order work-items.

private:
    void noteInstruction(ir::ValueId value);
    void noteWaiting(ir::LoopId loop);
    std::vector<ir::ValueId> sliceOf(ir::ValueId condition, ir::LoopId loop) const;
    std::vector<ir::ObjectId> writtenBy(const ir::Instruction& instruction) const;
    bool isCounter(ir::ValueId value, ir::LoopId loop) const;
    bool decidesIteration(ir::BlockId block) const;

    const ir::Kernel& kernel;
    const ir::Launch& launch;
    std::vector<ir::LoopId> leftLoops;
    mutable std::map<ir::ValueId, std::vector<ir::ObjectId>> knownTargets;
    mutable std::map<ir::BlockId, Region> knownRegions;
};

} // namespace gridproof::replay
