// Barriers and the other points where work-items meet, and divergence from them.
//
// Two work-items diverge as soon as each waits for the other at a different point, so the rest need not be run.
#include "replay/machine.h"

namespace gridproof::replay {
namespace {

using State = Item::State;

/// The aligned run of `size` linear local IDs around a work-item.
Members runAround(const Item& item, std::uint32_t size) {
    const std::uint32_t first = item.linear / size * size;
    return {first, std::min<std::uint32_t>(first + size, item.group->members.size())};
}

Members membersOf(const Machine& machine, const Item& item, const ir::Sync& sync, std::uint64_t mask) {
    const std::array<std::uint32_t, 4> sizes{1, machine.start.configuration.subGroupSize,
                                             static_cast<std::uint32_t>(item.group->members.size()),
                                             static_cast<std::uint32_t>(item.group->members.size())};
    Members members = runAround(item, sync.tile != 0 ? sync.tile : sizes[static_cast<std::size_t>(sync.scope)]);
    if (sync.matchesByName)
        members.mask = static_cast<std::uint32_t>(mask);
    // A thread that is not in its own mask meets nobody.
    return members.has(item.linear) ? members : runAround(item, 1);
}

bool match(const Machine& machine, const Arrival& a, const Arrival& b) {
    if (a.members != b.members || a.agreed != b.agreed)
        return false;
    if (a.sync->matchesByName && b.sync->matchesByName)
        return a.sync == b.sync || a.sync->name == b.sync->name;
    return a.sync == b.sync && machine.trail.isSame(a.iterations, b.iterations);
}

bool isGridWide(const Arrival& arrival) { return arrival.sync->scope == ir::Scope::Device; }

/// A grid sync counts threads, so it waits for ever for one that has exited.
bool needsExited(const Machine& machine, const Arrival& arrival) {
    return machine.kernel.language == Language::OpenCl || isGridWide(arrival) ||
           (machine.subject.options.strictBarriers && !arrival.sync->matchesByName);
}

/// Whether `waiter` waits for `other`, which can never come.
bool isStranded(const Machine& machine, const Item& waiter, const Item& other) {
    const auto needs = [](const Item& a, const Item& b) {
        return a.state == State::Waiting &&
               (a.group == b.group ? a.arrival.members.has(b.linear) : isGridWide(a.arrival));
    };
    if (!needs(waiter, other))
        return false;
    if (other.state == State::Exited)
        return needsExited(machine, waiter.arrival);
    return needs(other, waiter) && !match(machine, waiter.arrival, other.arrival);
}

void diverge(Machine& machine, const Item& waiter, const Item& other) {
    machine.findings.addDivergence(waiter, other);
    machine.noteObstacle("it comes after a divergent barrier", waiter.arrival.site);
    waiter.group->isHalted = other.group->isHalted = true;
}

/// All who can share a sub-group or a tile with it.
Members neighboursOf(const Machine& machine, const Item& item) {
    const Members subGroup = runAround(item, machine.start.configuration.subGroupSize);
    const Members tile = runAround(item, machine.program.widestTile);
    return {std::min(subGroup.first, tile.first), std::max(subGroup.end, tile.end)};
}

/// Compares a work-item that has just arrived or exited with the others.
bool diverges(Machine& machine, const Item& item) {
    const auto divergesFrom = [&](const Item* other) {
        if (other == nullptr || other == &item)
            return false;
        const bool waits = isStranded(machine, *other, item);
        if (waits || isStranded(machine, item, *other))
            diverge(machine, waits ? *other : item, waits ? item : *other);
        return item.group->isHalted;
    };
    const Group& group = *item.group;
    if (divergesFrom(group.firstWaiting) || divergesFrom(group.firstExited) || divergesFrom(machine.firstAtGridSync) ||
        divergesFrom(machine.firstExited))
        return true;
    if (group.waitingInParts == 0)
        return false;
    const Members near = neighboursOf(machine, item);
    machine.budget -= (near.end - near.first) / 2;
    return std::any_of(group.members.begin() + near.first, group.members.begin() + near.end, divergesFrom);
}

std::vector<AgentId> agentsOf(std::span<Item* const> items) {
    std::vector<AgentId> agents;
    for (const Item* item : items)
        agents.push_back(item->agent);
    return agents;
}

void release(Machine& machine, const std::vector<Item*>& members) {
    const Arrival& first = members.front()->arrival;
    const auto flags = static_cast<std::uint32_t>(first.agreed.front());
    const bool isBarrier = flags != 0 || first.sync->name.ends_with("barrier");
    std::shared_ptr<Party> party;
    if (std::ranges::any_of(members,
                            [&](Item* item) { return machine.subject.usage.values[item->arrival.instruction].used; }))
        party = std::make_shared<Party>(Party{members});
    std::vector<Trail::Barrier>& passed = machine.trail.barriers;
    for (std::uint32_t seat = 0; seat < members.size(); ++seat) {
        Item& item = *members[seat];
        if (isBarrier) {
            passed.push_back({item.arrival.instruction, flags, item.arrival.iterations, item.mark.barrier,
                              passed[item.mark.barrier].count + 1});
            item.mark.barrier = passed.size() - 1;
        }
        item.party = party;
        item.seat = seat;
        item.round = 0;
        machine.wake(item);
    }
    machine.budget -= static_cast<std::int64_t>(members.size() * 4);
}

void releaseGroup(Machine& machine, Group& group) {
    std::vector<Item*> members;
    std::ranges::copy_if(group.members, std::back_inserter(members),
                         [](Item* item) { return item->state == State::Waiting; });
    const std::uint64_t flags = group.firstWaiting->arrival.agreed.front();
    machine.ordering.passGroupBarrier(group.agent, agentsOf(members), flags,
                                      machine.kernel.language == Language::OpenCl && (flags & ir::globalFence) != 0);
    group.firstWaiting = nullptr;
    group.waiting = 0;
    group.isSummoned = false;
    release(machine, members);
}

void releaseGridIfComplete(Machine& machine, Group& group) {
    std::vector<Group*>& arrived = machine.groupsAtGridSync;
    arrived.push_back(&group);
    if (arrived.size() < machine.start.groupCount())
        return;
    const std::uint64_t flags = std::exchange(machine.firstAtGridSync, nullptr)->arrival.agreed.front();
    std::vector<AgentId> agents;
    for (Group* each : std::exchange(arrived, {})) {
        agents.push_back(each->agent);
        releaseGroup(machine, *each);
    }
    machine.ordering.passGridBarrier(agents, flags);
}

void releaseGroupIfComplete(Machine& machine, Group& group) {
    if (group.waiting == 0 || group.waiting + group.exited < group.members.size())
        return;
    if (isGridWide(group.firstWaiting->arrival))
        releaseGridIfComplete(machine, group);
    else
        releaseGroup(machine, group);
}

void releasePartIfComplete(Machine& machine, const Item& waiter) {
    const Arrival& arrival = waiter.arrival;
    const auto each = [&](auto predicate) {
        for (std::uint32_t linear = arrival.members.end; linear-- > arrival.members.first;)
            if (arrival.members.has(linear) && !predicate(waiter.group->members[linear]))
                return false;
        return true;
    };
    std::vector<Item*> members;
    const auto hasStopped = [](Item* item) {
        return item && (item->state == State::Waiting || item->state == State::Exited);
    };
    const auto joins = [&](Item* item) {
        if (item->state == State::Waiting)
            members.push_back(item);
        return item->state == State::Exited || match(machine, arrival, item->arrival);
    };
    if (!each(hasStopped) || !each(joins))
        return;
    std::ranges::reverse(members);
    waiter.group->waitingInParts -= members.size();
    machine.ordering.passPartialBarrier(agentsOf(members), arrival.agreed.front());
    release(machine, members);
}

} // namespace

void arrive(Machine& machine, Item& item, ir::ValueId value) {
    const ir::Instruction& instruction = machine.kernel[value];
    Arrival& arrival = item.arrival;
    arrival.instruction = value;
    arrival.site = instruction.site;
    arrival.sync = &std::get<ir::Sync>(instruction.detail);
    arrival.taint = item.control;
    arrival.agreed.clear();
    for (std::size_t index = 0; index < instruction.operands.size(); ++index) {
        const Register operand = machine[instruction.operands[index]];
        arrival.taint = machine.taints.join(arrival.taint, operand.taint);
        if (index != 1)
            arrival.agreed.push_back(operand.bits);
    }
    if (isOpaque(arrival.taint))
        return machine.stopAtOpaque(item, arrival.taint);
    arrival.members = membersOf(machine, item, *arrival.sync, machine[instruction.operands[1]].bits);
    arrival.iterations = arrival.sync->leftLoops.empty() ? machine.markOf(item).iterations
                                                         : machine.noteIterations(item, arrival.sync->leftLoops);
    item.state = State::Waiting;

    Group& group = *item.group;
    ++(arrival.isGroupWide() ? group.waiting : group.waitingInParts);
    if (diverges(machine, item))
        return;
    if (!arrival.isGroupWide())
        return releasePartIfComplete(machine, item);
    if (group.firstWaiting == nullptr)
        group.firstWaiting = &item;
    if (machine.firstAtGridSync == nullptr && isGridWide(arrival))
        machine.firstAtGridSync = &item;
    releaseGroupIfComplete(machine, group);
}

void leave(Machine& machine, Item& item) {
    Group& group = *item.group;
    item.state = State::Exited;
    item.arrival = {.site = machine.kernel.blocks[item.block].site};
    item.party.reset();
    ++group.exited;
    if (diverges(machine, item))
        return;
    if (group.firstExited == nullptr || (item.isSuspect && !group.firstExited->isSuspect))
        group.firstExited = &item;
    if (machine.firstExited == nullptr)
        machine.firstExited = &item;
    const Members near = neighboursOf(machine, item);
    for (std::uint32_t linear = near.first; linear < near.end && group.waitingInParts > 0; ++linear) {
        const Item* other = group.members[linear];
        if (other != nullptr && other->state == State::Waiting && !other->arrival.isGroupWide())
            releasePartIfComplete(machine, *other);
    }
    releaseGroupIfComplete(machine, group);
}

void findDeadlocks(Machine& machine) {
    for (auto& [id, group] : machine.groups) {
        if (group.isHalted || group.waitingInParts == 0 ||
            group.waiting + group.waitingInParts + group.exited < group.members.size())
            continue;
        const Item& waiter = **std::ranges::find_if(
            group.members, [](Item* item) { return item->state == State::Waiting && !item->arrival.isGroupWide(); });
        for (const Item* other : group.members)
            if (!group.isHalted && other->state == State::Waiting && waiter.arrival.members.has(other->linear) &&
                !match(machine, waiter.arrival, other->arrival))
                diverge(machine, waiter, *other);
    }
}

} // namespace gridproof::replay
