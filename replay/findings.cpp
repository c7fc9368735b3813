#include "replay/findings.h"

#include "replay/machine.h"

namespace gridproof::replay {
namespace {

constexpr std::size_t barriersShown = 8;

/// In the order of linear IDs.
std::array<std::uint64_t, 6> keyOf(const ir::WorkItem& id) {
    return {id.group[2], id.group[1], id.group[0], id.local[2], id.local[1], id.local[0]};
}

} // namespace

Lines linesOf(const ir::Kernel& kernel, Property property, ir::SiteId first, ir::SiteId second) {
    const auto lineOf = [&](ir::SiteId site) -> std::pair<std::string_view, unsigned> {
        const Position& position = site == ir::none ? kernel.position : kernel.sites[site].position;
        return {position.file, position.line};
    };
    const auto [low, high] = std::minmax({lineOf(first), lineOf(second)});
    return {property, low.first, low.second, high.first, high.second};
}

bool Findings::isGoal(Property property, Party first, Party second) const {
    const ir::Witness& witness = machine.subject.witness;
    if (property != witness.property)
        return false;
    const auto siteOf = [&](const ir::Suspect& suspect) {
        return suspect.instruction == ir::none ? ir::none : machine.kernel[suspect.instruction].site;
    };
    // A divergent group goes no further, so the first divergence that it shows is the only one.
    return property == Property::Divergence ||
           linesOf(machine.kernel, property, siteOf(witness.suspects.front()), siteOf(witness.suspects.back())) ==
               linesOf(machine.kernel, property, first.site, second.site);
}

ir::Defect* Findings::admit(Property property, Party first, Party second, bool sameValue, Taint taint) {
    if (!machine.subject.options.requested[property])
        return nullptr;
    machine.budget -= 8;
    Rank rank{sameValue, (taint & ~scheduled) != 0, (taint & scheduled) != 0};
    const auto [low, high] = std::minmax({keyOf(first.item->id), keyOf(second.item->id)});
    std::ranges::copy(low, std::ranges::copy(high, rank.ids.begin()).out);
    const auto [entry, isNew] = found.try_emplace(linesOf(machine.kernel, property, first.site, second.site));
    Finding& finding = entry->second;
    if (!isNew && finding.rank <= rank)
        return nullptr;
    finding = {rank, {.property = property, .sameValue = sameValue}, isGoal(property, first, second)};
    hasGoal = hasGoal || finding.isGoal;

    ir::Defect& defect = finding.defect;
    defect.readsUninitialised = (taint & uninitialised) != 0;
    defect.needsSchedule = rank.needsSchedule;
    for (const ir::ValueId value : machine.taints.undefinedValues(taint)) {
        defect.undefinedValues.push_back({value, first.item->id, machine.choose(value, first.item->id)});
        if (second.item != first.item)
            defect.undefinedValues.push_back({value, second.item->id, machine.choose(value, second.item->id)});
    }
    return &defect;
}

ir::Event Findings::eventOf(const Item& item, ir::ValueId instruction, Trail::Mark mark) const {
    const Trail& trail = machine.trail;
    const auto step = [&](ir::ValueId value, Trail::Iterations iterations, std::uint64_t barrierCount) {
        return ir::Event{.workItem = item.id,
                         .instruction = value,
                         .site = value == ir::none ? item.arrival.site : machine.kernel[value].site,
                         .iterations = {trail[iterations].begin(), trail[iterations].end()},
                         .barrierCount = barrierCount};
    };
    ir::Event event = step(instruction, mark.iterations, trail.barriers[mark.barrier].count);
    for (std::uint32_t at = mark.barrier; at != 0 && event.barriersPassed.size() < barriersShown;
         at = trail.barriers[at].previous) {
        const Trail::Barrier& barrier = trail.barriers[at];
        event.barriersPassed.push_back(step(barrier.instruction, barrier.iterations, barrier.count - 1));
    }
    std::ranges::reverse(event.barriersPassed);
    return event;
}

ir::Event Findings::eventOf(const Access& access) const {
    ir::Event event = eventOf(*access.item, access.instruction, access.mark);
    event.access = access.kind;
    event.offset = access.offset;
    event.bytes = access.bytes;
    return event;
}

void Findings::nameTexel(ir::Defect& defect) const {
    if (machine.kernel[defect.events.front().instruction].op != ir::Op::ImageAccess)
        return;
    defect.texel = machine.texelsTouched[defect.events.front().offset / lineBytes];
    defect.offset = 0;
    for (ir::Event& event : defect.events)
        event.offset = 0, event.bytes = 0;
}

void Findings::addOverrun(const Access& access) {
    const ir::Instruction& instruction = machine.kernel[access.instruction];
    const Party party{access.item, instruction.site};
    ir::Defect* defect = admit(Property::Bounds, party, party, false, access.taint);
    if (defect == nullptr)
        return;
    defect->events = {eventOf(access)};
    defect->object = access.object;
    const Layout& layout = machine.start.layouts[access.object];
    defect->offset = access.offset < layout.lowest ? access.offset : std::max(access.offset, layout.bytes.value_or(0));
    if (access.object == ir::nullObject) {
        // The argument is named, where only one that the pointer may stem from is null.
        const bool isSource = instruction.op == ir::Op::AsyncCopy && !access.writes();
        const std::vector<ir::ObjectId>& targets =
            machine.subject.usage.targets(instruction.operands[isSource ? 3 : 0]);
        const auto isNull = [&](ir::ObjectId target) {
            return target == ir::nullObject || machine.start.isNull(target);
        };
        if (std::ranges::count_if(targets, isNull) == 1)
            defect->object = *std::ranges::find_if(targets, isNull);
    }
    nameTexel(*defect);
}

ir::Unordered Findings::whyUnordered(const Access& earlier, const Access& later) const {
    const auto isCopy = [&](const Access& access) {
        return machine.kernel[access.instruction].op == ir::Op::AsyncCopy;
    };
    if (earlier.isAtomic() && later.isAtomic())
        return ir::Unordered::NarrowScope;
    if (earlier.item->group != later.item->group)
        return ir::Unordered::DifferentGroups;
    if (isCopy(earlier) || isCopy(later))
        return ir::Unordered::AsyncCopy;
    const std::vector<Trail::Barrier>& barriers = machine.trail.barriers;
    const Trail::Barrier &before = barriers[earlier.mark.barrier], &after = barriers[later.mark.barrier];
    if (before.count == after.count)
        return ir::Unordered::NoBarrier;
    const Trail::Barrier& between = before.count < after.count ? after : before;
    if ((between.flags >> domainOf(machine.kernel.objects[later.object].space) & 1) == 0)
        return ir::Unordered::WrongFence;
    const bool isWide = std::get<ir::Sync>(machine.kernel[between.instruction].detail).scope >= ir::Scope::Group;
    return isWide && earlier.item->state == Item::State::Exited ? ir::Unordered::Exited : ir::Unordered::OtherSubGroup;
}

void Findings::addRace(const Access& earlier, const Access& later, std::int64_t byte, bool sameValue, Taint taint) {
    const auto partyOf = [&](const Access& access) {
        return Party{access.item, machine.kernel[access.instruction].site};
    };
    ir::Defect* defect = admit(Property::Race, partyOf(earlier), partyOf(later), sameValue, taint);
    if (defect == nullptr)
        return;
    defect->unordered = whyUnordered(earlier, later);
    defect->object = (earlier.writes() ? earlier : later).object;
    const std::int64_t start = machine.start.layouts[defect->object].start;
    defect->offset = byte - start;
    for (const Access* access : {&earlier, &later}) {
        defect->events.push_back(eventOf(*access));
        defect->events.back().offset += machine.start.layouts[access->object].start - start;
    }
    // Any member of the group may make a copy's accesses, so one is named that is not the other party.
    if (const Group& group = *later.item->group; earlier.item == later.item && group.members.size() > 1) {
        const bool isFirst = machine.kernel[earlier.instruction].op == ir::Op::AsyncCopy;
        defect->events[isFirst ? 0 : 1].workItem = machine.item(*later.item->group, later.item->linear == 0 ? 1 : 0).id;
    }
    if (keyOf(defect->events[1].workItem) < keyOf(defect->events[0].workItem))
        std::swap(defect->events[0], defect->events[1]);
    nameTexel(*defect);
}

void Findings::addDivergence(const Item& waiter, const Item& other) {
    Taint taint = 0;
    for (const Item* item : {&waiter, &other})
        taint = machine.taints.join(taint, machine.taints.join(item->arrival.taint, item->anyControl));
    const ir::Suspect& suspect = machine.subject.witness.suspects.front();
    const bool swaps = other.id == suspect.workItem && other.state == Item::State::Waiting;
    ir::Defect* defect =
        admit(Property::Divergence, {&waiter, waiter.arrival.site}, {&other, other.arrival.site}, false, taint);
    if (defect == nullptr)
        return;
    for (const Item* item : {swaps ? &other : &waiter, swaps ? &waiter : &other})
        defect->events.push_back(
            eventOf(*item, item->arrival.instruction, {item->arrival.iterations, item->mark.barrier}));
}

void Findings::addAssertion(Item& item, ir::ValueId assertion, Taint taint) {
    const Party party{&item, machine.kernel[assertion].site};
    if (ir::Defect* defect = admit(Property::Assertion, party, party, false, taint))
        defect->events = {eventOf(item, assertion, machine.markOf(item))};
}

} // namespace gridproof::replay
