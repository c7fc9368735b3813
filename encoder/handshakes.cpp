#include "encoder/handshakes.h"

namespace gridproof::encoder {
namespace {

bool isImpliedBy(Term condition, Term premise) {
    Context context;
    context.assume(premise);
    return context.simplify(condition).isTrue();
}

} // namespace

Handshakes::Handshakes(Encoding& encoding, solver::Solver& solver) : encoding_(encoding) {
    if (!encoding.summary.isHandedOver[static_cast<std::size_t>(ir::Space::Global)])
        return;
    // A plain store to a lock or a counter needs no thought: it races with the atomics unless they are done with it.
    std::map<ir::ObjectId, std::vector<const Access*>> atomics;
    for (const Access& access : encoding.summary.accesses)
        if (access.kind == ir::AccessKind::AtomicWrite)
            atomics[encoding.terms.objects[access.object].storage].push_back(&access);
    for (const auto& [storage, own] : atomics) {
        findLock(storage, own, solver);
        if (own.size() == 1 && encoding.kernel.objects[storage].space == ir::Space::Global)
            findArrival(*own[0], solver);
    }
}

/// The last fence before an atomic, if it runs whenever that does.
const Fence* Handshakes::fenceBefore(const Access& release) const {
    const Fence* last = nullptr;
    for (const Fence& fence : encoding_.summary.fences)
        if (encoding_.summary.accesses.data() + fence.accessesBefore <= &release)
            last = &fence;
    return last != nullptr && last->iterations == release.iterations && isImpliedBy(last->guard, release.guard)
               ? last
               : nullptr;
}

std::uint64_t Handshakes::flagsOf(const Fence& fence) const { return ~encoding_.kernel[fence.instruction].immediate; }

bool Handshakes::reachesOtherGroups(ir::ValueId instruction) const {
    const auto& detail = encoding_.kernel[instruction].detail;
    const auto* atomic = std::get_if<ir::Atomic>(&detail);
    return (atomic != nullptr ? atomic->scope : std::get<ir::Scope>(detail)) == ir::Scope::Device;
}

/// Holders exclude each other if every atomic takes the lock, or frees the one that its work-item holds.
void Handshakes::findLock(ir::ObjectId storage, const std::vector<const Access*>& atomics, solver::Solver& solver) {
    bool isWide = encoding_.kernel.objects[storage].space == ir::Space::Global;
    std::uint64_t fenced = ir::localFence | ir::globalFence;
    for (const Access* access : atomics) {
        const auto& atomic = std::get<ir::Atomic>(encoding_.kernel[access->instruction].detail);
        if (access->lockRole == LockRole::None || access->bytes != atomics[0]->bytes || atomic.scope < ir::Scope::Group)
            return;
        isWide &= reachesOtherGroups(access->instruction);
        if (access->lockRole == LockRole::Takes) {
            // Where the language has memory orders, a relaxed one acquires nothing.
            const auto follows = [&](const Fence& fence) {
                return encoding_.summary.accesses.data() + fence.accessesBefore == access + 1;
            };
            if (encoding_.kernel.scopesMustMatch && !atomic.acquires &&
                std::ranges::none_of(encoding_.summary.fences, follows))
                return;
            continue;
        }
        if (!atomic.releases) {
            const Fence* fence = fenceBefore(*access);
            if (fence == nullptr || encoding_.summary.accesses.data() + fence->accessesBefore != access)
                return;
            isWide &= reachesOtherGroups(fence->instruction);
            fenced &= flagsOf(*fence);
        }
        const Term holds = equal(access->clocks[HeldLock], lockName(storage, access->offset));
        if (!solver.refutes(encoding_.unreachable(Property::Race, access->instruction, access->guard & !holds).formula,
                            solver::Effort::Normal))
            return;
    }
    locks_.push_back({storage, isWide, fenced});
}

void Handshakes::findArrival(const Access& draw, solver::Solver& solver) {
    const LaunchTerms& terms = encoding_.terms;
    const auto& atomic = std::get<ir::Atomic>(encoding_.kernel[draw.instruction].detail);
    const Term groups = terms.groups[0] * terms.groups[1] * terms.groups[2];
    const bool addsOne = draw.amount ? draw.amount.isConstant(1) && atomic.combine != ir::Combine::Sub
                                     : atomic.combine == ir::Combine::WrappingIncrement;
    const Fence* fence = fenceBefore(draw);
    if (!addsOne || draw.result.isEmpty() || !draw.iterations.empty() || draw.offset->tags != 0 || fence == nullptr ||
        (flagsOf(*fence) & ir::globalFence) == 0 || !reachesOtherGroups(draw.instruction) ||
        !reachesOtherGroups(fence->instruction) || !encoding_.settings.convergent)
        return;

    Context context;
    context.assume(draw.guard);
    Substitution drawer;
    Term isDrawer = encoding_.pool.truth(true);
    for (const Term id : terms.item.local) {
        if (!context.range(id).isPoint())
            return;
        drawer.set(id, id.constant(context.range(id).low));
        isDrawer = isDrawer & equal(id, context.range(id).low);
    }
    const unsigned width = encoding_.kernel[draw.instruction].width;
    const Term start = encoding_.terms.initial(terms.objects[draw.object].storage, draw.offset, width, false);
    Term counts = isZero(start) & (groups <= powerOfTwo(width));
    if (draw.amount.isEmpty())
        counts = counts & (draw.wrapsAfter >= groups - 1);
    if (solver.refutes(encoding_.unreachable(Property::Race, draw.instruction, draw.guard & !counts).formula,
                       solver::Effort::Normal))
        arrivals_.push_back(
            {&draw, fence, isDrawer, drawer(draw.guard & equal(wrap(draw.result, width, false), groups - 1))});
}

/// A fence lies between the access and its group's draw.
Term Handshakes::isPublished(const Arrival& arrival, const Access& access) const {
    if (&access == arrival.draw || &access >= encoding_.summary.accesses.data() + arrival.fence->accessesBefore)
        return encoding_.pool.truth(&access == arrival.draw);
    const auto isBefore = [&access](const Moment& moment) {
        const Term clock = moment.clocks[GroupGlobal];
        return (clock->tags & LocalTag) == 0 ? access.clocks[GroupGlobal] < clock : clock->pool->truth(false);
    };
    return arrival.isDrawer | isBefore(*arrival.fence) | (arrival.fence->guard & isBefore(*arrival.draw));
}

Term Handshakes::isAfterLast(const Arrival& arrival, const Access& access) const {
    Term later = arrival.isDrawer;
    for (const Clock clock : {GroupLocal, GroupGlobal})
        if ((arrival.draw->clocks[clock]->tags & LocalTag) == 0)
            later = later | (access.clocks[clock] > arrival.draw->clocks[clock]);
    return &access > arrival.draw ? arrival.drewLast & later : encoding_.pool.truth(false);
}

Term Handshakes::order(const Access& a, const Access& b, Pair& pair, bool withinGroup) const {
    Terms ways;
    const ir::Space space = encoding_.kernel.objects[a.object].space;
    if (!encoding_.summary.isHandedOver[static_cast<std::size_t>(space)] || a.waitedAt || b.waitedAt)
        return encoding_.pool.truth(false);
    const Term held = a.clocks[HeldLock];
    for (const auto& [storage, isWide, fenced] : locks_)
        if ((withinGroup || isWide) && (fenced & (space == ir::Space::Local ? ir::localFence : ir::globalFence)) != 0)
            ways.push_back(equal(held, pair.second(b.clocks[HeldLock])) &
                           within(held - lockName(storage, held.constant(0)), Range::ofWidth(64, true)));
    for (const Arrival& arrival : arrivals_)
        if (!withinGroup)
            ways.insert(ways.end(), {isPublished(arrival, a) & pair.second(isAfterLast(arrival, b)),
                                     isAfterLast(arrival, a) & pair.second(isPublished(arrival, b)),
                                     arrival.drewLast & pair.second(arrival.drewLast)});
    return encoding_.pool.any(ways);
}

} // namespace gridproof::encoder
