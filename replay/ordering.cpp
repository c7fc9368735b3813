#include "replay/ordering.h"

#include <algorithm>

namespace gridproof::replay {
namespace {

constexpr std::uint32_t keyOf(AgentId agent) { return agent * 2; }
constexpr bool fences(std::uint64_t flags, Domain domain) { return (flags >> domain & 1) != 0; }

/// A flag may be written and read at different widths, so cells are told apart only by their 8-byte word.
Place wordOf(Place cell) { return {cell.storage, cell.owner, cell.offset >> 3}; }

} // namespace

AgentId Ordering::addGroup() { return addMember(agents.size()); }

AgentId Ordering::addMember(AgentId group, bool isCopy) {
    agents.push_back({.group = group, .isCopy = isCopy});
    return agents.size() - 1;
}

std::uint32_t Ordering::countIn(const Clock& clock, std::uint32_t key) {
    const auto entry = std::ranges::lower_bound(*clock, key, {}, &Entry::key);
    return entry != clock->end() && entry->key == key ? entry->count : 0;
}

bool Ordering::precedes(const Stamp& earlier, AgentId later, Domain domain) const {
    const Agent& self = agents[later];
    if (earlier.agent == later && (!self.isCopy || earlier.tick == self.tick))
        return true;
    // An agent that exited has passed no barrier since, so its group's barriers do not order it.
    const Agent& other = agents[earlier.agent];
    const bool passedBarrier = earlier.interval < other.intervals[domain];
    if (passedBarrier && other.group == self.group)
        return true;
    const auto knows = [&](const Clock& clock) {
        return clock && (countIn(clock, keyOf(earlier.agent)) > earlier.tick ||
                         (earlier.isAtomic && countIn(clock, keyOf(earlier.agent) + 1) > earlier.tick) ||
                         (passedBarrier && countIn(clock, keyOf(other.group)) > earlier.interval));
    };
    return knows(self.known[domain]) || knows(agents[self.group].known[domain]);
}

Ordering::Clock Ordering::merge(const Clock& clock, Entries more) {
    if (more.empty())
        return clock;
    const auto isBefore = [](Entry a, Entry b) { return a.key != b.key ? a.key < b.key : a.count > b.count; };
    if (!std::ranges::is_sorted(more, isBefore))
        std::ranges::sort(more, isBefore);
    if (clock) {
        Entries both(clock->size() + more.size());
        std::ranges::merge(*clock, more, both.begin(), isBefore);
        more = std::move(both);
    }
    work += more.size();
    more.erase(std::ranges::unique(more, {}, &Entry::key).begin(), more.end());
    return std::make_shared<const Entries>(std::move(more));
}

Ordering::Clock Ordering::join(const Clock& a, const Clock& b) {
    if (!a || !b || a == b)
        return a ? a : b;
    return merge(a, *b);
}

Ordering::Entries Ordering::gather(std::span<const AgentId> members, Domain domain) const {
    Entries entries;
    const Entries* previous = nullptr;
    for (const AgentId member : members) {
        const Clock& known = agents[member].known[domain];
        if (known && known.get() != previous)
            entries.insert(entries.end(), known->begin(), known->end());
        previous = known.get();
    }
    return entries;
}

void Ordering::shareFences(std::span<const AgentId> members, Fenced least) {
    for (const AgentId member : members)
        least = std::max(least, agents[member].fenced);
    for (const AgentId member : members)
        agents[member].fenced = least;
}

void Ordering::passGroupBarrier(AgentId groupId, std::span<const AgentId> members, std::uint64_t flags, bool isFence) {
    Agent& group = agents[groupId];
    for (Domain domain = 0; domain < domainCount; ++domain) {
        if (!fences(flags, domain))
            continue;
        Entries learnt = gather(members, domain);
        const std::uint32_t interval = ++group.intervals[domain];
        for (const AgentId member : members) {
            agents[member].intervals[domain] = interval;
            agents[member].known[domain].reset();
        }
        work += learnt.size();
        std::erase_if(learnt, [&](Entry entry) {
            const Agent& agent = agents[entry.key / 2];
            return agent.group == groupId && agent.intervals[domain] == interval;
        });
        group.known[domain] = merge(group.known[domain], std::move(learnt));
    }
    if (flags != 0)
        shareFences(members, isFence ? Fenced::ByBarrier : Fenced::No);
}

void Ordering::passGridBarrier(std::span<const AgentId> groups, std::uint64_t flags) {
    for (Domain domain = 0; domain < domainCount; ++domain) {
        if (!fences(flags, domain))
            continue;
        Entries entries = gather(groups, domain);
        for (const AgentId group : groups)
            entries.push_back({keyOf(group), agents[group].intervals[domain]});
        const Clock all = merge({}, std::move(entries));
        for (const AgentId group : groups)
            agents[group].known[domain] = all;
    }
}

void Ordering::passPartialBarrier(std::span<const AgentId> members, std::uint64_t flags) {
    if (flags == 0)
        return;
    for (const AgentId member : members)
        advance(member);
    for (Domain domain = 0; domain < domainCount; ++domain) {
        if (!fences(flags, domain))
            continue;
        Entries ticks;
        for (const AgentId member : members)
            ticks.push_back({keyOf(member), agents[member].tick});
        const Clock all = merge(merge({}, gather(members, domain)), std::move(ticks));
        for (const AgentId member : members)
            agents[member].known[domain] = all;
    }
    shareFences(members, Fenced::No);
}

void Ordering::issueCopy(AgentId copy, AgentId issuer, bool isAlone) {
    advance(copy);
    advance(issuer);
    for (Domain domain = 0; domain < domainCount; ++domain) {
        const Clock& known = agents[issuer].known[domain];
        agents[copy].known[domain] = isAlone ? merge(known, {{keyOf(issuer), agents[issuer].tick}}) : known;
    }
}

void Ordering::awaitCopy(AgentId waiter, AgentId copy) {
    for (Clock& known : agents[waiter].known)
        known = merge(known, {{keyOf(copy), agents[copy].tick + 1}});
}

void Ordering::fence(AgentId id) {
    Agent& agent = agents[id];
    agent.fenced = Fenced::ByFence;
    agent.fencedTicks = ++agent.tick;
}

void Ordering::noteTaken(AgentId agent, Place cell) {
    constexpr std::size_t mostLocks = 8;
    std::vector<Place>& taken = agents[agent].taken;
    if (std::ranges::count(taken, cell) > 0)
        return;
    if (taken.size() == mostLocks)
        taken.erase(taken.begin());
    taken.push_back(cell);
}

bool Ordering::signals(AgentId agent, Place cell) const {
    return agents[agent].fenced == Fenced::ByFence || std::ranges::count(agents[agent].taken, cell) > 0;
}

void Ordering::send(AgentId id, std::uint32_t ticks, Clocks& into) {
    const Agent& agent = agents[id];
    const Agent& group = agents[agent.group];
    for (Domain domain = 0; domain < domainCount; ++domain)
        into[domain] =
            merge(join(join(into[domain], agent.known[domain]), group.known[domain]),
                  {{keyOf(agent.group), group.intervals[domain]}, {keyOf(id), ticks}, {keyOf(id) + 1, agent.tick}});
}

void Ordering::publish(AgentId id, Place cell, Write write) {
    Agent& agent = agents[id];
    const bool releasesAll =
        write.releases || (write.isAtomic ? std::ranges::count(agent.taken, cell) > 0 : signals(id, cell));
    const bool releasesFenced = write.isAtomic && agent.fenced != Fenced::No;
    if (!releasesAll && !releasesFenced && !write.mayUnlock)
        return;
    advance(id);
    Signal& signal = cells[wordOf(cell)];
    if (releasesAll || releasesFenced)
        send(id, releasesAll ? agent.tick : agent.fencedTicks, signal.fenced);
    if (!releasesAll && write.mayUnlock)
        send(id, agent.tick, signal.all);
}

bool Ordering::acquire(AgentId agent, Place cell, bool locks) {
    const auto entry = cells.find(wordOf(cell));
    if (entry == cells.end())
        return false;
    for (Domain domain = 0; domain < domainCount; ++domain) {
        Clock& known = agents[agent].known[domain];
        known = join(known, entry->second.fenced[domain]);
        if (locks)
            known = join(known, entry->second.all[domain]);
    }
    return locks || entry->second.fenced[0];
}

} // namespace gridproof::replay
