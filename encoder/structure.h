// What the SSA alone tells: which values matter, what pointers may point to, and where paths meet again.
#pragma once

#include "ir/launch.h"

#include <set>

namespace gridproof::encoder {

using Objects = std::set<ir::ObjectId>;

class Structure {
public:
    /// `storedValuesMatter`: every value stored to shared memory is needed, as when equal writes are allowed.
    Structure(const ir::Kernel& kernel, const ir::Launch& launch, bool storedValuesMatter);

    /// Whether a value can reach an address, a branch or a synchronisation. No other is evaluated.
    bool matters(ir::ValueId value) const { return matters_[value]; }
    /// Whether the values in a storage object matter.
    bool contentsMatter(ir::ObjectId storage) const { return loaded_.contains(storage); }
    /// Which reading of its bits spares its users a wrap. Either is right.
    bool prefersSigned(ir::ValueId value) const { return signedVotes_[value] >= 0; }
    /// Whether fences and atomics might pass data between work-items, with no barrier.
    bool hasHandshakes() const { return hasHandshakes_; }
    /// Whether such data may be in this address space. Only atomics on local memory are taken to guard local memory.
    bool isHandedOver(ir::Space space) const {
        return hasHandshakes_ && (space == ir::Space::Global || hasLocalLocks_);
    }
    const Objects& targets(ir::ValueId pointer) const { return targets_[pointer]; }
    /// The storage objects that a loop may change, or with `none` the whole kernel.
    const Objects& written(ir::LoopId loop) const { return loop == ir::none ? written_.back() : written_[loop]; }

    /// Whether a loop has an instruction of this kind.
    bool has(ir::LoopId loop, ir::Op op) const { return operations_[loop].contains(op); }

    /// Whether every path from `from` that terminates reaches `to`, within one iteration of the loop around `to`.
    bool alwaysReaches(ir::BlockId from, ir::BlockId to) const;

private:
    void findTargets();
    void findWrites();
    void findHandshakes();
    void findWhatMatters(bool storedValuesMatter);
    void findPostDominators();
    Objects storagesOf(ir::ValueId pointer) const;
    /// The block itself, or the header of the loop directly inside `region` that holds it. None if it is outside.
    ir::BlockId nodeIn(ir::LoopId region, ir::BlockId block) const;

    const ir::Kernel& kernel_;
    const ir::Launch& launch_;
    std::vector<bool> matters_;
    std::vector<int> signedVotes_;
    std::vector<Objects> targets_, written_;
    std::vector<std::set<ir::Op>> operations_;
    Objects loaded_;
    bool hasHandshakes_ = false, hasLocalLocks_ = false;
    /// The next node that each block must reach in its own loop, and each loop in the one around it.
    std::vector<ir::BlockId> afterBlock_, afterLoop_;
};

} // namespace gridproof::encoder
