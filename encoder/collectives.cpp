// Barriers, which advance the clocks, and collectives, which pass values between work-items.
#include "encoder/executor.h"

namespace gridproof::encoder {
namespace {

using ir::CollectiveOp;
using ir::Combine;

constexpr Integer mostSummedMembers = 128;
constexpr std::uint32_t mostSummedSize = 40;

Term hasBit(Term mask, Term bit) {
    if (!mask.isConstant())
        return modulo(quotient(mask, power(bit)), 2) > 0;
    Terms runs;
    for (unsigned first = 0, end = 0; first < 32; first = end + 1) {
        for (end = first; end < 32 && (mask->value >> end & 1) != 0;)
            ++end;
        if (end > first)
            runs.push_back(within(bit, {first, end - 1}));
    }
    return mask->pool->any(runs);
}

} // namespace

/// Whether this work-item's execution of a Sync includes a lane of its sub-group.
Term Executor::includes(ir::ValueId sync, Term lane) const {
    const auto& detail = std::get<ir::Sync>(kernel_[sync].detail);
    const Term masked = detail.matchesByName ? hasBit(number(sync, 1, false), lane) : pool_.truth(true);
    return detail.tile == 0 ? masked
                            : masked & equal(quotient(lane, detail.tile), quotient(terms_.lane(), detail.tile));
}

void Executor::synchronise(ir::ValueId id) {
    const auto& sync = std::get<ir::Sync>(kernel_[id].detail);
    const bool isSubGroup = sync.scope < ir::Scope::Group;
    Meeting meeting{moment(), id,
                    isSubGroup ? includes(id, summary_.peer) & includes(id, terms_.lane()) : pool_.truth(true)};
    for (std::size_t operand = 0; operand < kernel_[id].operands.size(); ++operand)
        meeting.agreed.push_back(number(id, operand, false));
    if (!sync.matchesByName)
        for (const ir::LoopId loop : sync.leftLoops)
            meeting.agreed.push_back(state_.clocks[ClockCount + loop]);
    summary_.agreements.push_back(
        {id, scope_.start & state_.assumed, point_->local, scope_.iterations, meeting.includesPeer, meeting.agreed});

    Terms& clocks = state_.clocks;
    const Term zero = pool_.constant(0);
    for (const auto& [space, flag] :
         {std::pair(ir::Space::Local, ir::localFence), std::pair(ir::Space::Global, ir::globalFence),
          std::pair(ir::Space::Image, ir::imageFence)}) {
        const Term fences = bitAnd(meeting.agreed[0], pool_.constant(flag)) > 0;
        Term& group = clocks[groupClock(space)];
        Term& subGroup = clocks[subGroupClock(space)];
        group = isSubGroup ? group : group + indicator(fences);
        subGroup = isSubGroup ? subGroup + indicator(fences & meeting.includesPeer) : choose(fences, zero, subGroup);
    }
    clocks[HeldLock] = zero;
    if (sync.scope == ir::Scope::Device)
        clocks[GridBarriers] = clocks[GridBarriers] + 1;
    if (!settings_.convergent) {
        clocks[GroupMeetings] = clocks[GroupMeetings] + (isSubGroup ? 0 : 1);
        clocks[SubGroupMeetings] = clocks[SubGroupMeetings] + indicator(meeting.includesPeer);
    }
    summary_.meetings.push_back(std::move(meeting));
}

/// An unknown value that all members of the collective share.
Term Executor::sharedValue(ir::ValueId id, Range range) {
    const ir::ValueId sync = kernel_[id].operands[0];
    const auto& detail = std::get<ir::Sync>(kernel_[sync].detail);
    if (!settings_.convergent)
        return fresh(id, range, false);
    Terms arguments = scope_.iterations;
    arguments.insert(arguments.end(), terms_.item.group.begin(), terms_.item.group.end());
    if (detail.scope < ir::Scope::Group)
        arguments.insert(arguments.end(),
                         {quotient(terms_.linearId(), detail.tile != 0 ? detail.tile : terms_.subGroupSize),
                          number(sync, 1, false)});
    return pool_.apply(pool_.function("%" + std::to_string(id), range), std::move(arguments));
}

Term Executor::shuffle(ir::ValueId id) {
    const ir::ValueId sync = kernel_[id].operands[0];
    const bool isSubGroup = std::get<ir::Sync>(kernel_[sync].detail).scope < ir::Scope::Group;
    const Term source = number(id, 2, false);
    const Term linear = isSubGroup ? terms_.subGroup() * terms_.subGroupSize + source : source;
    Term present = linear < terms_.groupSize();
    if (isSubGroup)
        present = present & (source < terms_.subGroupSize) & includes(sync, source);
    present = context().simplify(present);

    // Every member is here in the same iteration, so the source's value is this work-item's with other IDs. A trial's
    // placeholders hide their IDs, but a value that all lanes take from one source is shared even there.
    const Term value = values_[kernel_[id].operands[1]];
    Term theirs;
    if (settings_.convergent && (value->tags & PlaceholderTag) == 0) {
        Substitution asSource = terms_.asWorkItem(linear);
        theirs = knowledge_.instantiate(asSource, value, guard() & present);
    } else {
        theirs = (source->tags & (LocalTag | PlaceholderTag)) == 0 ? sharedValue(id, rangeOf(id)) : fresh(id, false);
    }
    return orUndefined(id, {theirs, present});
}

/// Sums of small amounts cannot wrap, so each member owns the range that its own amount adds.
Term Executor::scan(ir::ValueId id) {
    const auto& detail = std::get<ir::Collective>(kernel_[id].detail);
    const auto& sync = std::get<ir::Sync>(kernel_[kernel_[id].operands[0]].detail);
    const Term own = number(id, 1, true);
    const Term position = sync.scope < ir::Scope::Group ? terms_.lane() : terms_.linearId();
    const Range amounts = context().range(own);
    const Range sums = amounts.join(Range::of(0)) * (context().range(position).high + 1);
    if (detail.combine != Combine::Add || amounts.low < 0 || !settings_.convergent || sync.tile != 0 ||
        !Range::ofWidth(kernel_[id].width, true).contains(sums))
        return fresh(id, false);

    const Term team = sharedValue(id, {0, 1});
    Terms arguments = team->operands;
    arguments.insert(arguments.end(), {position, choose(guard(), own, pool_.constant(0))});
    const Term before = pool_.apply(pool_.function("sum before", sums), std::move(arguments));
    knowledge_.attach(before, implies(guard(), before <= position * amounts.high));
    knowledge_.addLemmas({before->symbol},
                         {.pair = [shared = team->operands.size(), most = amounts.high](Term earlier, Term later) {
                             Term premise = (earlier[shared] < later[shared]) & within(earlier[shared + 1], {1, most});
                             for (std::size_t i = 0; i < shared; ++i)
                                 premise = premise & equal(earlier[i], later[i]);
                             return implies(premise, later >= earlier + earlier[shared + 1]);
                         }});
    return detail.op == CollectiveOp::InclusiveScan ? before + own : before;
}

/// The sum, over the members of a small team, of a share made from each one's position. Nothing if that would be
/// costly.
Term Executor::sumOverMembers(ir::ValueId id, const std::function<Term(Term)>& share) {
    const ir::ValueId sync = kernel_[id].operands[0];
    const bool isSubGroup = std::get<ir::Sync>(kernel_[sync].detail).scope < ir::Scope::Group;
    const Term value = values_[kernel_[id].operands[1]];
    const Integer members = isSubGroup ? terms_.subGroupSize : terms_.groupSize()->range.high;
    if (settings_.precision == Precision::Fast || !settings_.convergent || scope_.isTrial ||
        members > mostSummedMembers || value->size > mostSummedSize)
        return {};
    Term sum = pool_.constant(0);
    for (Integer member = 0; member < members; ++member) {
        const Term position = pool_.constant(member);
        const Term linear = isSubGroup ? terms_.subGroup() * terms_.subGroupSize + position : position;
        const Term present =
            (linear < terms_.groupSize()) & (isSubGroup ? includes(sync, position) : pool_.truth(true));
        Substitution asMember = terms_.asWorkItem(linear);
        sum = sum +
              choose(present, knowledge_.instantiate(asMember, share(position), guard() & present), pool_.constant(0));
    }
    return sum;
}

Term Executor::collective(ir::ValueId id) {
    const auto& detail = std::get<ir::Collective>(kernel_[id].detail);
    const ir::ValueId sync = kernel_[id].operands[0];
    const bool isSubGroup = std::get<ir::Sync>(kernel_[sync].detail).scope < ir::Scope::Group;
    const unsigned width = kernel_[id].width;
    if (detail.op == CollectiveOp::Shuffle)
        return shuffle(id);
    if (detail.op != CollectiveOp::Ballot && detail.op != CollectiveOp::Reduce)
        return scan(id);
    const Term isMember = isSubGroup ? guard() & includes(sync, terms_.lane()) : guard();
    if (detail.op == CollectiveOp::Ballot) {
        const Term ballot = sharedValue(id, Range::ofWidth(width, false));
        const Term bit = terms_.lane() - kernel_[id].immediate, vote = isSet(values_[kernel_[id].operands[1]]);
        const Term recorded = hasBit(ballot, bit);
        if (settings_.precision > Precision::Fast && isSubGroup)
            knowledge_.attach(ballot,
                              implies(isMember & within(bit, {0, width - 1}), choose(vote, recorded, !recorded)));
        const Term set = sumOverMembers(id, [&](Term lane) {
            const Term place = lane - kernel_[id].immediate;
            return indicator(vote & within(place, {0, width - 1}));
        });
        if (set && width == 32)
            knowledge_.attach(ballot, implies(isMember, equal(popcount(ballot), set)));
        return ballot;
    }

    const Combine combine = detail.combine;
    const bool isSigned = combine == Combine::SMin || combine == Combine::SMax;
    const Term own = number(id, 1, isSigned);
    const Range type = Range::ofWidth(width, isSigned);
    const Range each = settings_.convergent ? own->range.meet(type) : type;
    const Range members{1, isSubGroup ? terms_.subGroupSize : context().range(terms_.groupSize()).high};
    const bool isLeast = combine == Combine::SMin || combine == Combine::UMin || combine == Combine::And;
    const bool isGreatest = combine == Combine::SMax || combine == Combine::UMax || combine == Combine::Or;
    const bool isSum = combine == Combine::Add && type.contains(each * members);
    if (!isLeast && !isGreatest && !isSum)
        return sharedValue(id, rangeOf(id));
    const Range bits{0, powerOfTwo(solver::bitLength(each.high)) - 1};
    const Term result = sharedValue(id, isSum                                               ? each * members
                                        : combine == Combine::And || combine == Combine::Or ? bits
                                                                                            : each);
    knowledge_.attach(result, implies(isMember, isLeast ? result <= own : result >= own));
    const bool isVote = !isSum && Range{0, 1}.contains(each);
    const Term share = isVote && isLeast ? -own + 1 : own;
    if (const Term sum = isSum || isVote ? sumOverMembers(id, [share](Term) { return share; }) : Term())
        knowledge_.attach(result,
                          implies(isMember, equal(result, isSum ? sum : indicator(isLeast ? isZero(sum) : sum > 0))));
    return result;
}

} // namespace gridproof::encoder
