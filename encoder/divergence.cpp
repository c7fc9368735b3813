#include "encoder/divergence.h"

namespace gridproof::encoder {
namespace {

const ir::Sync& syncOf(const Encoding& encoding, ir::ValueId instruction) {
    return std::get<ir::Sync>(encoding.kernel[instruction].detail);
}

Term differ(const Terms& first, const Terms& second, Pair& pair) {
    Term different = pair.valid->pool->truth(first.size() != second.size());
    for (std::size_t i = 0; i < std::min(first.size(), second.size()); ++i)
        different = different | !equal(first[i], pair.second(second[i]));
    return different;
}

Obligation obligation(const Encoding& encoding, const Pair& pair, ir::ValueId instruction, Term formula) {
    return {Property::Divergence,
            encoding.complete(formula & pair.valid & pair.distinct),
            {{encoding.terms.item, instruction}, {pair.other, ir::none}},
            ir::none,
            pair.detail};
}

/// The obligations of one Sync at which the first work-item waits for the second, as their `count`-th meeting.
class Mismatches {
public:
    Mismatches(Encoding& encoding, Pair& pair, const Meeting& meeting, Clock count)
        : encoding_(encoding), pair_(pair), meeting_(meeting), sync_(syncOf(encoding, meeting.instruction)),
          count_(count) {}

    Term formula() {
        Terms ways;
        for (const Meeting& other : encoding_.summary.meetings)
            ways.push_back(elsewhere(other));
        if (encoding_.kernel.language != Language::Cuda || encoding_.settings.checks.strictBarriers ||
            sync_.scope == ir::Scope::Device) {
            const Term last = encoding_.summary.finalClocks[count_];
            ways.push_back(pair_.second(encoding_.knowledge.factsOf({last})) & (pair_.second(last) <= own()));
        }
        const Term waits = encoding_.withFacts(meeting_.guard & meeting_.includesPeer, {meeting_.clocks[count_]});
        return pair_.first(waits) & encoding_.pool.any(ways) &
               (count_ == SubGroupMeetings ? pair_.sameSubGroup : pair_.valid);
    }

private:
    Term own() { return pair_.first(meeting_.clocks[count_]); }

    Term elsewhere(const Meeting& other) {
        const ir::Sync& sync = syncOf(encoding_, other.instruction);
        solver::Pool& pool = encoding_.pool;
        if (count_ == GroupMeetings && sync.scope < ir::Scope::Group)
            return pool.truth(false);
        Term mismatch = differ(meeting_.agreed, other.agreed, pair_);
        if (sync.matchesByName && sync_.matchesByName)
            mismatch = mismatch | pool.truth(sync.name != sync_.name || sync.tile != sync_.tile);
        else
            mismatch =
                mismatch | pool.truth(&other != &meeting_) | differ(meeting_.iterations, other.iterations, pair_);
        const Term there = encoding_.withFacts(other.guard & other.includesPeer, {other.clocks[count_]});
        return mismatch & equal(own(), pair_.second(other.clocks[count_])) & pair_.second(there);
    }

    Encoding& encoding_;
    Pair& pair_;
    const Meeting& meeting_;
    const ir::Sync& sync_;
    Clock count_;
};

} // namespace

void findDisagreements(Encoding& encoding, const Discharge& discharge) {
    if (encoding.summary.agreements.empty())
        return;
    Pair inGroup(encoding, Pair::Groups::Same, true), inGrid(encoding, Pair::Groups::Different, true);
    solver::TermSet asked;
    for (const Agreement& agreement : encoding.summary.agreements) {
        const ir::Scope scope = syncOf(encoding, agreement.instruction).scope;
        for (Pair* pair : {&inGroup, &inGrid}) {
            if (pair == &inGrid && scope != ir::Scope::Device)
                continue;
            const Term apart = (!pair->second(agreement.condition)) | differ(agreement.agreed, agreement.agreed, *pair);
            if (apart.isFalse() || apart == !agreement.condition)
                continue;
            Terms parts = agreement.agreed;
            parts.insert(parts.end(), {agreement.condition, agreement.includesPeer});
            const Term started = encoding.withFacts(agreement.start, parts);
            Term formula =
                pair->first(started & agreement.condition & agreement.includesPeer) & pair->second(started) & apart;
            if (scope < ir::Scope::Group)
                formula = formula & pair->sameSubGroup;
            if (asked.insert(formula).second && !discharge(obligation(encoding, *pair, agreement.instruction, formula)))
                return;
        }
    }
}

void findMismatchedMeetings(Encoding& encoding, const Discharge& discharge) {
    Pair inGroup(encoding, Pair::Groups::Same), inGrid(encoding, Pair::Groups::Different);
    for (const Meeting& meeting : encoding.summary.meetings) {
        const ir::Sync& sync = syncOf(encoding, meeting.instruction);
        // Work-items with overlapping masks could wait for each other in a ring, which no two of them would show.
        const bool isPartial = sync.matchesByName && !meeting.agreed[1].isConstant(powerOfTwo(32) - 1);
        Term formula = isPartial ? encoding.withFacts(meeting.guard)
                                 : Mismatches(encoding, inGroup, meeting,
                                              sync.scope < ir::Scope::Group ? SubGroupMeetings : GroupMeetings)
                                       .formula();
        if (!discharge(obligation(encoding, inGroup, meeting.instruction, formula)))
            return;
        if (sync.scope == ir::Scope::Device &&
            !discharge(obligation(encoding, inGrid, meeting.instruction,
                                  Mismatches(encoding, inGrid, meeting, GridBarriers).formula())))
            return;
    }
}

} // namespace gridproof::encoder
