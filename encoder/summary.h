// All that one work-item does, for every work-item and every iteration at once.
//
// Time is told by clocks that count barriers. If no barrier diverges, two work-items of a group are in the same barrier
// interval exactly when their clocks agree, whatever loops and branches lie between them.
#pragma once

#include "encoder/launch_terms.h"
#include "solver/solver.h"

namespace gridproof::encoder {

enum Clock : std::size_t {
    GroupLocal, ///< Group barriers that fence local memory.
    GroupGlobal,
    GroupImage,
    SubGroupLocal, ///< Sub-group barriers shared with the peer lane, since the last such group barrier.
    SubGroupGlobal,
    SubGroupImage,
    GridBarriers,
    Waits,            ///< For asynchronous copies.
    GroupMeetings,    ///< Every Sync of the group. Counted only where work-items may take different paths.
    SubGroupMeetings, ///< Those, and every Sync shared with the peer lane.
    HeldLock,         ///< Not a count: 0, or the lockName of a lock taken since the last Sync.
    ClockCount,
};

constexpr Clock groupClock(ir::Space space) {
    return space == ir::Space::Local ? GroupLocal : space == ir::Space::Image ? GroupImage : GroupGlobal;
}
constexpr Clock subGroupClock(ir::Space space) { return Clock(groupClock(space) + SubGroupLocal); }

/// A place in one work-item's run.
struct Moment {
    Term guard; ///< It is reached, and what the source assumes on the way holds.
    Terms clocks;
    Terms iterations;                   ///< The iteration variables of the loops around it that are not unrolled.
    std::vector<Terms> iterationStarts; ///< The clocks when each of those iterations began.
};

/// A value within an access.
struct StoredValue {
    Integer displacement = 0;
    unsigned width = 0;
    Term value;
};

/// How an atomic would act on a lock that is free at 0.
enum class LockRole { None, Takes, Frees };

inline Term lockName(ir::ObjectId storage, Term offset) { return offset + (Integer{storage} << 65); }

struct Access : Moment {
    ir::ValueId instruction = ir::none;
    ir::ObjectId object = ir::none;
    ir::AccessKind kind = ir::AccessKind::Read;
    Term offset; ///< Into the object's storage. A texel is one byte.
    Term bytes;
    Term outside; ///< It leaves its object. Empty if that has no declared size.
    std::vector<StoredValue> stored;
    Term amount;   ///< What an atomic adds or subtracts, unsigned.
    Term result;   ///< What an atomic gives, if that matters.
    Term ticket;   ///< The same, where tickets.cpp can reason about it.
    Term waitedAt; ///< For an asynchronous copy: the last value of the Waits clock at which it may be running.

    Term counterStart; ///< With a ticket: what the cell held at launch, or in local memory when the interval began.
    Term wrapsAfter;   ///< For an increment that goes back to 0 after this value.
    LockRole lockRole = LockRole::None;

    bool writes() const { return kind == ir::AccessKind::Write || kind == ir::AccessKind::AtomicWrite; }
    bool isAtomic() const { return kind == ir::AccessKind::AtomicRead || kind == ir::AccessKind::AtomicWrite; }
};

/// One Sync.
struct Meeting : Moment {
    ir::ValueId instruction = ir::none;
    Term includesPeer; ///< For a sub-group, in terms of Summary::peer.
    Terms agreed;      ///< What its members must agree on.
};

/// Members that are at the start of the same iteration (or of the kernel) must agree on a condition that leads to a
/// Sync. By induction over the run, they then all reach each Sync together.
struct Agreement {
    ir::ValueId instruction = ir::none; ///< The Sync.
    Term start;
    Term condition;
    Terms iterations;
    Term includesPeer;
    Terms agreed;
};

struct Fence : Moment {
    ir::ValueId instruction = ir::none;
    std::size_t accessesBefore = 0;
};

/// An assertion that fails, or something unmodelled, wherever the guard holds.
struct Hazard {
    ir::ValueId instruction = ir::none;
    Term guard;
    std::string reason;
};

/// How one iteration of a loop leads to the next.
struct Repetition {
    Term continues;
    std::vector<std::pair<Term, Term>> steps; ///< Each variable with no closed form, and its next value.
};

struct Summary {
    solver::TermMap<Repetition> repetitions; ///< By iteration variable.
    std::vector<Access> accesses;
    std::vector<Meeting> meetings;
    std::vector<Agreement> agreements;
    std::vector<Fence> fences;
    std::vector<Hazard> failedAssertions, unmodelled;
    std::vector<std::pair<Term, Term>> squares; ///< Products of two factors that grow together, as in i * (i - 1).
    Terms finalClocks;
    Term assumed;             ///< What the source assumes on every path.
    Term peer;                ///< A lane, to be replaced by that of the other work-item.
    WorkItem stranger;        ///< To be replaced by the other work-item, in preconditions about two of them.
    Terms iterationVariables; ///< Of all loops.
    bool hasLoops = false;
    /// By ir::Space: loads there allow for values that a lock or a handshake passes on.
    std::array<bool, 5> isHandedOver{};
};

/// How hard the encoder works. Each is tried only if the one before leaves a candidate that does not replay.
enum class Precision {
    Fast,
    Inferring, ///< Invariants for loop variables with no closed form; loads tied to earlier stores.
    Unrolled,  ///< Every loop with a small enough bound is unrolled.
    Bounded,   ///< Other loops are cut off after a few iterations. This finds defects and proves nothing.
};

struct Settings {
    Precision precision = Precision::Fast;
    /// All members reach each Sync together. It must be confirmed by proving every Agreement.
    bool convergent = true;
    CheckOptions checks;
    solver::Solver::Deadline deadline = solver::Solver::Deadline::max();
};

/// Thrown by `summarise` past the deadline.
struct OutOfTime : std::runtime_error {
    OutOfTime() : std::runtime_error("the time limit ran out") {}
};

Summary summarise(const ir::Kernel& kernel, const ir::Launch& launch, LaunchTerms& terms, Knowledge& knowledge,
                  const Settings& settings);

/// What the preconditions at the start of the kernel say of the launch.
Term preconditions(const ir::Kernel& kernel, const ir::Launch& launch, LaunchTerms& terms, Knowledge& knowledge);

std::string toString(const ir::Kernel& kernel, const Summary& summary);

} // namespace gridproof::encoder
