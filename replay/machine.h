// The state of one run. Work-items and groups come into being only when the schedule calls for them, and a work-item
// that cannot be followed any further just stops. What has run is then still the beginning of a legal run.
//
// interpreter.cpp takes steps, accesses.cpp checks memory, meetings.cpp and collectives.cpp synchronise, schedule.cpp
// says who goes next, and findings.cpp keeps what was seen.
#pragma once

#include "replay/findings.h"
#include "replay/memory.h"
#include "replay/program.h"

namespace gridproof::replay {

/// What is the same in every attempt.
struct Subject {
    const ir::Kernel& kernel;
    const ir::Launch& launch;
    const CheckOptions& options;
    const ir::Witness& witness;
    const Usage usage{kernel, launch};
    const Program program{kernel, usage};
};

/// Those of the linear local IDs from `first` up to `end` that are in the mask, which repeats every 32.
struct Members {
    std::uint32_t first = 0;
    std::uint32_t end = 0;
    std::uint32_t mask = ~0U;

    bool has(std::uint32_t linear) const { return first <= linear && linear < end && (mask >> linear % 32 & 1) != 0; }
    bool operator==(const Members&) const = default;
};

/// A work-item's side of a Sync.
struct Arrival {
    ir::ValueId instruction = ir::none; ///< None once it has exited.
    ir::SiteId site = ir::none;
    const ir::Sync* sync = nullptr;
    Members members;
    std::vector<std::uint64_t> agreed; ///< The fence flags, then the other values that must agree.
    Trail::Iterations iterations;
    Taint taint = 0;

    bool isGroupWide() const { return sync->scope >= ir::Scope::Group && sync->tile == 0; }
};

/// The members of one meeting, while they exchange values.
struct Party {
    struct Round {
        std::vector<Register> values; ///< For each member.
        std::vector<Register> totals; ///< Running totals, where the collective combines.
        std::size_t given = 0;
    };
    std::vector<Item*> members;
    std::deque<Round> rounds;
};

struct Group {
    ir::Extent id{};
    ir::Extent size{};
    AgentId agent = ir::none;
    std::vector<Item*> members; ///< By linear local ID; null until started.
    std::map<std::uint32_t, AgentId> lockStepAgents;
    std::map<std::uint64_t, AgentId> copyAgents; ///< By event.
    std::uint32_t copiesIssued = 0;
    const Item* firstWaiting = nullptr; ///< For the whole group.
    const Item* firstExited = nullptr;
    std::uint32_t waiting = 0;
    std::uint32_t waitingInParts = 0;
    std::uint32_t exited = 0;
    bool isHalted = false;
    bool isSummoned = false; ///< The schedule runs all its members until they have met.
};

struct Item {
    enum class State : std::uint8_t { Runnable, Waiting, Exchanging, Held, Stopped, Exited };

    ir::WorkItem id;
    Group* group = nullptr;
    std::uint32_t number = 0; ///< In the order of starting.
    std::uint32_t linear = 0;
    AgentId agent = ir::none;
    State state = State::Runnable;
    bool isSuspect = false;
    bool isWanted = false; ///< For its own sake, and not only to complete a barrier.
    bool isQueued = false;
    bool isMarkCurrent = false;
    bool hasAcquired = false; ///< It has learnt something through a handshake.
    bool hasGiven = false;    ///< Its value to the current round of its party.

    std::uint32_t step = 0;
    ir::BlockId block = 0;
    std::vector<Register> frame;
    Taint control = 0; ///< Of the branches whose paths meet at `controlEnd`.
    ir::BlockId controlEnd = ir::none;
    Taint anyControl = 0; ///< Of all its branches so far.

    Trail::Mark mark;
    Arrival arrival;
    std::shared_ptr<Party> party;
    std::uint32_t seat = 0;
    std::uint32_t round = 0;
    std::uint32_t copiesIssued = 0;
};

/// A value that the witness wants an atomic to give.
struct Wish {
    const ir::Choice* choice = nullptr;
    bool isOpen = true;   ///< The work-item has not been there yet.
    Item* held = nullptr; ///< It waits for `cell` to have the value.
    Place cell;
};

struct Machine {
    Machine(const Subject& subject, const Start& start, const Data& data, std::int64_t budget);

    /// Null, with an obstacle, for a group that is too large to run.
    Group* group(const ir::Extent& id);
    Item& item(Group& group, std::uint32_t linear);

    /// Keeps the first reason why the run may miss the defect.
    void noteObstacle(std::string_view reason, ir::SiteId site);
    void noteOpaque(Taint cause);

    /// The work-item goes no further.
    void stop(Item& item, std::string_view reason, ir::SiteId site);
    void stopAtOpaque(Item& item, Taint cause);

    void wake(Item& item) {
        item.state = Item::State::Runnable;
        woken.push_back(&item);
    }

    /// What the witness, or else the data, gives an instruction that has no one result.
    std::uint64_t choose(ir::ValueId instruction, const ir::WorkItem& workItem, std::uint64_t salt = 0) const;
    Register undefined(ir::ValueId instruction, const Item& item) {
        return {choose(instruction, item.id), taints.undefined(instruction)};
    }

    /// These three are of the running work-item.
    Register& operator[](ir::ValueId value) { return registers[program.slots[value]]; }
    Trail::Iterations noteIterations(const Item& item, std::span<const ir::LoopId> leftLoops = {});
    Trail::Mark markOf(Item& item);

    const Subject& subject;
    const ir::Kernel& kernel;
    const Program& program;
    const Start& start;
    const Data& data;

    std::int64_t budget; ///< Steps left.
    std::vector<Register> registers;
    std::vector<Register> moved; ///< The operands of phis, on their way.
    std::map<ir::Extent, Group> groups;
    std::deque<Item> items;
    std::vector<Item*> woken;
    std::vector<Group*> groupsAtGridSync; ///< With all their members.
    const Item* firstAtGridSync = nullptr;
    const Item* firstExited = nullptr;

    Taints taints;
    Memory memory{kernel, start, taints};
    Ordering ordering;
    Trail trail;
    std::map<std::vector<std::uint64_t>, std::uint64_t> texels;
    std::map<std::array<std::int64_t, 3>, std::int64_t> texelNumbers; ///< Into texelsTouched.
    std::vector<std::array<std::int64_t, 3>> texelsTouched;
    Findings findings{*this};

    bool holdsForWishes = false;
    std::vector<Wish> wishes;
    std::vector<ir::Cell> wishedCells; ///< Initial contents that would have granted them.
    bool missedWish = false;
    bool isPreempted = false; ///< The running work-item must give way to one whose wish has come true.

    bool breaksPrecondition = false;
    bool sawHandshake = false;
    std::string obstacle;
};

/// Why a work-item has left the processor.
enum class Pause : std::uint8_t { Blocked, Yielded, Spinning };

/// Takes up to `steps` steps. With `isStepwise` it yields before each visible step but the first.
Pause runItem(Machine& machine, Item& item, std::int64_t steps, bool isStepwise);

/// Any instruction from Access to WaitEvent. An Atomic may leave the work-item held, to be run again.
void accessMemory(Machine& machine, Item& item, const Step& step);
void commitWrite(Machine& machine, Item& item, const Step& step);

/// Compares an access, at `place` in its storage, with the earlier ones. Gives whether it races.
bool checkRaces(Machine& machine, const Access& access, Place place);

void arrive(Machine& machine, Item& item, ir::ValueId sync);
void leave(Machine& machine, Item& item);
/// Reports the groups in which every work-item waits for another.
void findDeadlocks(Machine& machine);

/// False if the work-item must wait for the others' values, and then run it again.
bool exchange(Machine& machine, Item& item, ir::ValueId collective);

} // namespace gridproof::replay
