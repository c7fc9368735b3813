// Locks and fence-and-flag handshakes order accesses with no barrier. Two forms are proved: a spin lock, and the group
// that draws the last ticket reading what all groups wrote.
#pragma once

#include "encoder/encoding.h"

namespace gridproof::encoder {

class Handshakes {
public:
    Handshakes(Encoding& encoding, solver::Solver& solver);

    /// The first work-item's `a` and the second's `b` are ordered, or cannot both happen.
    Term order(const Access& a, const Access& b, Pair& pair, bool withinGroup) const;

private:
    struct Lock {
        ir::ObjectId storage;
        bool isWide;          ///< It works between groups.
        std::uint64_t fenced; ///< The fence flags of the memory that it guards.
    };

    /// One work-item of each group adds 1 to a counter that starts at 0, after a fence.
    struct Arrival {
        const Access* draw;
        const Fence* fence;
        Term isDrawer;
        Term drewLast; ///< This work-item's group drew the last ticket.
    };

    const Fence* fenceBefore(const Access& release) const;
    std::uint64_t flagsOf(const Fence& fence) const;
    bool reachesOtherGroups(ir::ValueId instruction) const;
    void findLock(ir::ObjectId storage, const std::vector<const Access*>& atomics, solver::Solver& solver);
    void findArrival(const Access& draw, solver::Solver& solver);
    Term isPublished(const Arrival& arrival, const Access& access) const;
    Term isAfterLast(const Arrival& arrival, const Access& access) const;

    Encoding& encoding_;
    std::vector<Lock> locks_;
    std::vector<Arrival> arrivals_;
};

} // namespace gridproof::encoder
