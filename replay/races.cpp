// The history of each line of memory, and the races that a new access has with it.
#include "replay/machine.h"

namespace gridproof::replay {
namespace {

/// The narrowest scope that holds both work-items.
ir::Scope commonScope(const Machine& machine, const Item& a, const Item& b) {
    if (a.group != b.group)
        return ir::Scope::Device;
    const unsigned lanes = machine.start.configuration.subGroupSize;
    return a.linear / lanes == b.linear / lanes ? ir::Scope::SubGroup : ir::Scope::Group;
}

bool areInclusive(const Machine& machine, const Access& a, const Access& b) {
    const bool isLocal = machine.kernel.objects[a.object].space == ir::Space::Local;
    const ir::Scope widest = isLocal ? ir::Scope::Group : ir::Scope::Device;
    const auto [narrower, wider] = std::minmax({std::min(a.scope, widest), std::min(b.scope, widest)});
    return narrower >= commonScope(machine, *a.item, *b.item) && (narrower == wider || !machine.kernel.scopesMustMatch);
}

bool isOrdered(const Machine& machine, const Access& earlier, const Access& later) {
    // In lock-step, only the lanes of one instruction act at once.
    if (earlier.stamp.agent == later.stamp.agent && earlier.item != later.item &&
        machine.subject.options.lockStepWidth != 0)
        return earlier.stamp.tick != later.stamp.tick || earlier.instruction != later.instruction;
    return machine.ordering.precedes(earlier.stamp, later.stamp.agent,
                                     domainOf(machine.kernel.objects[later.object].space));
}

/// A flag that is raised after a fence and polled in a loop is the handshake itself.
bool isHandshake(const Machine& machine, const Access& a, const Access& b) {
    const std::vector<Usage::Value>& values = machine.subject.usage.values;
    return (a.signals && values[b.instruction].polls) || (b.signals && values[a.instruction].polls);
}

bool conflicts(const Machine& machine, const Touch& earlier, const Touch& later) {
    const Access &a = earlier.access, &b = later.access;
    return (earlier.mask & later.mask) != 0 && (a.writes() || b.writes()) &&
           !(a.isAtomic() && b.isAtomic() && areInclusive(machine, a, b)) &&
           !(machine.subject.options.onlyWithinGroups && a.item->group != b.item->group);
}

/// Whether a suspect access is ordered, but not by a barrier of its group.
bool leansOnHandshake(const Machine& machine, const Access& earlier, const Access& later) {
    const auto isSuspected = [&](const ir::Suspect& suspect) {
        return suspect.instruction == earlier.instruction || suspect.instruction == later.instruction;
    };
    return later.item->hasAcquired && earlier.item != later.item &&
           (earlier.item->group != later.item->group || earlier.stamp.interval == later.stamp.interval) &&
           std::ranges::all_of(machine.subject.witness.suspects, isSuspected);
}

/// `line` is the offset of the line in its storage.
bool report(Machine& machine, const Touch& earlier, const Touch& later, std::int64_t line) {
    if (isHandshake(machine, earlier.access, later.access)) {
        machine.sawHandshake = true;
        return false;
    }
    const unsigned shared = earlier.mask & later.mask;
    const Taint valueTaint = machine.taints.join(earlier.valueTaint, later.valueTaint);
    const bool areWrites = earlier.access.kind == ir::AccessKind::Write && later.access.kind == ir::AccessKind::Write;
    bool isSame = areWrites && !isOpaque(valueTaint);
    for (unsigned byte = 0; byte < lineBytes && isSame; ++byte)
        isSame = (shared >> byte & 1) == 0 || earlier.values[byte] == later.values[byte];
    Taint taint = machine.taints.join(earlier.access.taint, later.access.taint);
    if (areWrites && machine.subject.options.allowSameValueWrites) {
        if (isOpaque(valueTaint))
            machine.noteOpaque(valueTaint);
        if (isSame || isOpaque(valueTaint))
            return false;
        taint = machine.taints.join(taint, valueTaint);
    }
    machine.findings.addRace(earlier.access, later.access, line + std::countr_zero(shared), isSame, taint);
    return true;
}

/// Whatever would race with an access also races with a later one that it precedes. Of those that nothing orders, a
/// few for each instruction are enough to show each pair of lines.
void remember(const Machine& machine, std::vector<Touch>& history, const Touch& touch) {
    constexpr unsigned fewest = 2, most = 4;
    unsigned alike = 0;
    bool isNewGroup = true;
    for (Touch& old : history) {
        if (old.access.instruction != touch.access.instruction || old.mask != touch.mask)
            continue;
        if (isOrdered(machine, old.access, touch.access)) {
            old = touch;
            return;
        }
        ++alike;
        isNewGroup = isNewGroup && old.access.item->group != touch.access.item->group;
    }
    if (alike < fewest || (alike < most && isNewGroup) || touch.access.item->isSuspect)
        history.push_back(touch);
}

} // namespace

bool checkRaces(Machine& machine, const Access& access, Place place) {
    bool races = false;
    for (std::uint64_t left = access.bytes; left > 0;) {
        const unsigned first = place.offset & (lineBytes - 1);
        const auto count = static_cast<unsigned>(std::min<std::uint64_t>(left, lineBytes - first));
        Line& line = machine.memory.lineAt(place);
        Touch touch{access, static_cast<std::uint16_t>(((1U << count) - 1) << first), 0, line.values};
        for (unsigned byte = first; byte < first + count && access.kind == ir::AccessKind::Write; ++byte)
            touch.valueTaint = machine.taints.join(touch.valueTaint, line.taints[byte]);
        for (const Touch& old : line.history) {
            if (!conflicts(machine, old, touch))
                continue;
            if (isOrdered(machine, old.access, access))
                machine.sawHandshake = machine.sawHandshake || leansOnHandshake(machine, old.access, access);
            else
                races = report(machine, old, touch, place.offset - first) || races;
        }
        remember(machine, line.history, touch);
        machine.budget -= static_cast<std::int64_t>(4 + line.history.size() / 2);
        place = place + count;
        left -= count;
    }
    return races;
}

} // namespace gridproof::replay
