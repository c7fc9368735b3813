// Shuffles, ballots, reductions and scans among the members of the last meeting.
#include "replay/machine.h"

namespace gridproof::replay {
namespace {

void addUp(Machine& machine, Party::Round& round, ir::Combine how, unsigned width) {
    for (const Register& value : round.values) {
        const Register* sum = round.totals.empty() ? nullptr : &round.totals.back();
        round.totals.push_back(sum == nullptr ? value
                                              : Register{ir::combine(how, width, sum->bits, value.bits),
                                                         machine.taints.join(sum->taint, value.taint)});
    }
}

Register resultOf(Machine& machine, const Item& item, ir::ValueId value, Party::Round& round) {
    const ir::Instruction& instruction = machine.kernel[value];
    const auto& collective = std::get<ir::Collective>(instruction.detail);
    const std::vector<Item*>& members = item.party->members;
    const unsigned lanes = machine.start.configuration.subGroupSize;
    const std::uint64_t laneZero = item.arrival.sync->scope == ir::Scope::SubGroup ? item.linear / lanes * lanes : 0;

    if (collective.op == ir::CollectiveOp::Shuffle) {
        const Register source = machine[instruction.operands[2]];
        const auto lane = [&](const Item* member) { return member->linear - laneZero; };
        const auto member = std::ranges::lower_bound(members, source.bits, {}, lane);
        const bool isPresent = member != members.end() && lane(*member) == source.bits;
        const Register got = isPresent ? round.values[member - members.begin()] : machine.undefined(value, item);
        return {got.bits, machine.taints.join(got.taint, source.taint)};
    }
    if (collective.op == ir::CollectiveOp::Ballot) {
        Register ballot;
        for (std::size_t seat = 0; seat < members.size(); ++seat)
            if (const std::uint64_t bit = members[seat]->linear - laneZero - instruction.immediate;
                bit < instruction.width)
                ballot = {ballot.bits | round.values[seat].bits << bit,
                          machine.taints.join(ballot.taint, round.values[seat].taint)};
        return ballot;
    }
    if (round.totals.empty())
        addUp(machine, round, collective.combine, instruction.width);
    if (collective.op == ir::CollectiveOp::ExclusiveScan)
        return item.seat == 0 ? Register{ir::identity(collective.combine, instruction.width)}
                              : round.totals[item.seat - 1];
    return collective.op == ir::CollectiveOp::Reduce ? round.totals.back() : round.totals[item.seat];
}

} // namespace

bool exchange(Machine& machine, Item& item, ir::ValueId collective) {
    Party& party = *item.party;
    if (item.round == party.rounds.size())
        party.rounds.push_back({std::vector<Register>(party.members.size())});
    Party::Round& round = party.rounds[item.round];
    if (!std::exchange(item.hasGiven, true)) {
        round.values[item.seat] = machine[machine.kernel[collective].operands[1]];
        if (++round.given < party.members.size()) {
            item.state = Item::State::Exchanging;
            return false;
        }
        for (Item* member : party.members)
            if (member->state == Item::State::Exchanging)
                machine.wake(*member);
    }
    machine[collective] = resultOf(machine, item, collective, round);
    item.hasGiven = false;
    ++item.round;
    return true;
}

} // namespace gridproof::replay
