// Concrete values: a witness that the encoder proposes, and the defect that replay sees when it runs it.
#pragma once

#include "ir/kernel.h"
#include "support/integer.h"

#include <array>
#include <map>

namespace gridproof::ir {

using Extent = std::array<std::uint64_t, 3>;

struct WorkItem {
    Extent group{};
    Extent local{};

    auto operator<=>(const WorkItem&) const = default;
};

/// A value for every unknown of a Launch.
struct Configuration {
    Extent global{1, 1, 1};
    Extent local{1, 1, 1};
    Extent offset{};
    unsigned subGroupSize = 32;
    std::vector<std::uint64_t> scalars; ///< The bits of each of Kernel::scalars.
    std::vector<std::int64_t> lets;
    std::vector<ObjectId> nulls;
    std::map<ObjectId, Extent> imageExtents;
    std::map<ObjectId, std::uint64_t> displacements; ///< From baseAddress; 0 if absent.
};

/// Bytes at the start of the launch.
struct Cell {
    ObjectId object = none; ///< Never one that has Buffer::storage.
    std::int64_t offset = 0;
    std::uint8_t bytes = 0;
    std::uint64_t value = 0;
    WorkItem owner; ///< Whose copy, for local and private memory.
};

/// What an instruction gives a work-item where the result is undefined, or is a Texel.
struct Choice {
    ValueId instruction = none;
    WorkItem workItem;
    std::uint64_t value = 0;
};

struct Suspect {
    WorkItem workItem;
    ValueId instruction = none; ///< None for the work-item that misses a barrier.
};

/// A candidate. Its cells and choices are hints, which may be incomplete or contradict each other: earlier ones win.
struct Witness {
    Property property = Property::Race;
    Configuration configuration;
    std::vector<Cell> cells;
    std::vector<Choice> choices;
    std::vector<Suspect> suspects; ///< Two for a race or a divergence, else one.
};

struct Iteration {
    LoopId loop = none;
    std::uint64_t number = 0; ///< From 0.
};

/// One step of one work-item.
struct Event {
    WorkItem workItem;
    ValueId instruction = none; ///< None where it exits.
    SiteId site = none;
    std::vector<Iteration> iterations; ///< Outermost first.
    std::optional<AccessKind> access;
    std::int64_t offset = 0; ///< Into Defect::object.
    std::uint64_t bytes = 0;
    std::vector<Event> barriersPassed; ///< The last few, oldest first.
    std::uint64_t barrierCount = 0;
};

/// Why nothing orders the two accesses of a race.
enum class Unordered : std::uint8_t {
    DifferentGroups,
    NoBarrier,
    WrongFence,
    OtherSubGroup,
    NarrowScope,
    Exited,
    AsyncCopy
};

/// The initial bytes of one object: `fill`, repeated, under the cells.
struct Contents {
    std::optional<std::uint64_t> bytes; ///< Its size, if declared.
    std::vector<std::uint8_t> fill;
    std::vector<Cell> cells;
};

/// A defect that replay has watched happen.
struct Defect {
    Property property = Property::Race;
    Configuration configuration;
    /// A race: the two accesses. A divergence: the work-item at the barrier, then where the other one is instead.
    std::vector<Event> events;
    ObjectId object = none;
    std::int64_t offset = 0; ///< The first byte that is shared, or that is outside.
    std::optional<std::array<std::int64_t, 3>> texel;
    Unordered unordered = Unordered::NoBarrier;
    bool sameValue = false;
    std::vector<Choice> undefinedValues;   ///< Those that it depends on.
    bool readsUninitialised = false;       ///< It depends on local or private bytes that nothing wrote.
    bool needsSchedule = false;            ///< It may not show if work-items run in ID order from barrier to barrier.
    std::map<ObjectId, Contents> contents; ///< Of each argument buffer, and each variable that the host may write.
};

} // namespace gridproof::ir
