// Happens-before, for each address space that a fence flag can name.
//
// A group barrier only counts up an interval, so it costs the same for any size of group. Whatever else an agent has
// learnt, from a warp sync, a finished copy or a handshake, is a sparse vector clock that agents share.
#pragma once

#include "ir/kernel.h"

#include <array>
#include <deque>
#include <map>
#include <memory>
#include <span>
#include <utility>

namespace gridproof::replay {

/// A work-item, a run of them in lock-step, the async copies of one event, or a group.
using AgentId = std::uint32_t;

/// 0 to 2: the position of an address space's fence flag.
using Domain = std::uint8_t;
inline constexpr Domain domainCount = 3;

constexpr Domain domainOf(ir::Space space) { return space == ir::Space::Local ? 0 : space == ir::Space::Image ? 2 : 1; }

/// When an access was made.
struct Stamp {
    AgentId agent = ir::none;
    std::uint32_t tick = 0;
    std::uint32_t interval = 0;
    bool isAtomic = false;
};

/// A byte of global memory, or of one group's local or one work-item's private memory.
struct Place {
    ir::ObjectId storage = ir::none;
    std::uint32_t owner = 0;
    std::int64_t offset = 0;

    auto operator<=>(const Place&) const = default;
};

class Ordering {
public:
    AgentId addGroup();
    AgentId addMember(AgentId group, bool isCopy = false);

    Stamp stamp(AgentId agent, Domain domain, bool isAtomic) const {
        return {agent, agents[agent].tick, agents[agent].intervals[domain], isAtomic};
    }

    void advance(AgentId agent) { ++agents[agent].tick; }

    /// Whether the access with this stamp happens before all that `later` does from now on.
    bool precedes(const Stamp& earlier, AgentId later, Domain domain) const;

    /// The live members of a group pass a barrier. With `isFence`, a handshake may lean on it.
    void passGroupBarrier(AgentId group, std::span<const AgentId> members, std::uint64_t flags, bool isFence);
    /// Each of these groups has just passed a barrier of its own, and all of them together.
    void passGridBarrier(std::span<const AgentId> groups, std::uint64_t flags);
    void passPartialBarrier(std::span<const AgentId> members, std::uint64_t flags);

    /// A copy follows what its group has ordered, and not the latest accesses of any one member unless `isAlone`.
    void issueCopy(AgentId copy, AgentId issuer, bool isAlone);
    void awaitCopy(AgentId waiter, AgentId copy);

    // A handshake is anything that may be one: a fence and then a write, whatever their scopes; an atomic release; any
    // atomic write that a lock or a spinning loop then reads; and a write to a cell that the writer has taken
    // atomically.

    void fence(AgentId agent);
    void noteTaken(AgentId agent, Place cell);

    struct Write {
        bool isAtomic = false;
        bool releases = false;
        bool mayUnlock = false; ///< Something in the kernel may read it as a lock.
    };
    /// Whether a plain write here would raise a flag or give up a lock.
    bool signals(AgentId agent, Place cell) const;
    void publish(AgentId agent, Place cell, Write write);
    /// Whether it learnt anything.
    bool acquire(AgentId agent, Place cell, bool locks);

    /// The clock entries handled since the last call.
    std::uint64_t takeWork() { return std::exchange(work, 0); }

private:
    /// The agent's ticks (a group's intervals) below `count` have happened. An odd key covers only its atomics.
    struct Entry {
        std::uint32_t key = 0;
        std::uint32_t count = 0;
    };
    using Entries = std::vector<Entry>;
    using Clock = std::shared_ptr<const Entries>;
    using Clocks = std::array<Clock, domainCount>;

    enum class Fenced : std::uint8_t { No, ByBarrier, ByFence };

    struct Agent {
        AgentId group = ir::none;
        std::uint32_t tick = 0;
        std::uint32_t fencedTicks = 0;
        std::array<std::uint32_t, domainCount> intervals{};
        Fenced fenced = Fenced::No;
        bool isCopy = false;
        Clocks known;
        std::vector<Place> taken;
    };

    struct Signal {
        Clocks fenced; ///< For any reader.
        Clocks all;    ///< For a reader that locks.
    };

    static std::uint32_t countIn(const Clock& clock, std::uint32_t key);
    Clock merge(const Clock& clock, Entries more);
    Clock join(const Clock& a, const Clock& b);
    Entries gather(std::span<const AgentId> members, Domain domain) const;
    void shareFences(std::span<const AgentId> members, Fenced least);
    void send(AgentId agent, std::uint32_t ticks, Clocks& into);

    std::deque<Agent> agents;
    std::map<Place, Signal> cells;
    std::uint64_t work = 0;
};

} // namespace gridproof::replay
