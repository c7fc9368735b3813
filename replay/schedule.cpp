#include "replay/schedule.h"

#include <fmt/format.h>

namespace gridproof::replay {
namespace {

using State = Item::State;

constexpr std::int64_t timeSlice = 10'000;
/// Enough for the suspects to show the defects of the next few lines too.
constexpr std::int64_t stepsAfterGoal = 5'000;
constexpr std::uint64_t largestGrid = 1 << 16;

class Scheduler {
public:
    Scheduler(Machine& machine, const Schedule& schedule)
        : machine(machine), schedule(schedule), lockStepWidth(machine.subject.options.lockStepWidth) {}

    void run() {
        machine.holdsForWishes = schedule.holdsForWishes && lockStepWidth == 0;
        if (!findSuspects())
            return;
        while (schedule.isOneWave && admitWave()) {
        }
        while (machine.budget > withheld && !machine.breaksPrecondition) {
            if (queue.empty() && !refill())
                return findDeadlocks(machine);
            runNext();
            if (machine.findings.hasGoal && !std::exchange(sawGoal, true))
                limit(stepsAfterGoal);
            if (!sawSuspectsEnd && std::ranges::all_of(suspects, isFinished)) {
                sawSuspectsEnd = true;
                limit(schedule.afterSuspects);
            }
        }
        if (!sawSuspectsEnd)
            machine.noteObstacle("the run was too long to follow", ir::none);
    }

private:
    static bool isFinished(const Item* item) {
        return item->state == State::Exited || item->state == State::Stopped || item->group->isHalted;
    }

    void limit(std::int64_t steps) { withheld = std::max(withheld, machine.budget - steps); }

    bool findSuspects() {
        const ir::Extent groups = machine.start.groups();
        const auto isBelow = [](const ir::Extent& id, const ir::Extent& size) {
            return std::ranges::equal(id, size, std::less());
        };
        for (const ir::Suspect& suspect : machine.subject.witness.suspects) {
            const auto& [groupId, local] = suspect.workItem;
            Group* group = isBelow(groupId, groups) ? machine.group(groupId) : nullptr;
            if (group == nullptr || !isBelow(local, group->size)) {
                machine.noteObstacle("its work-items are not part of the launch", ir::none);
                return false;
            }
            suspects.push_back(
                &machine.item(*group, (local[2] * group->size[1] + local[1]) * group->size[0] + local[0]));
        }
        return true;
    }

    void enqueue(Item& item, bool isUrgent = false) {
        if (item.state != State::Runnable || item.group->isHalted || std::exchange(item.isQueued, true))
            return;
        isUrgent ? queue.push_front(&item) : queue.push_back(&item);
    }

    void want(Item& item) {
        if (item.isSuspect && !item.isWanted)
            suspectOrder.push_back(&item);
        item.isWanted = true;
        enqueue(item);
    }

    void wantAllButSuspects(Group& group) {
        for (std::uint32_t linear = 0; linear < group.members.size() && machine.budget > withheld; ++linear)
            if (Item& item = machine.item(group, linear); !item.isSuspect)
                want(item);
    }

    ir::Extent groupAt(std::uint64_t index) const {
        const ir::Extent groups = machine.start.groups();
        return {index % groups[0], index / groups[0] % groups[1], index / groups[0] / groups[1]};
    }

    /// The suspects must still have their turn, so a quarter of the steps is kept from the groups that come before
    /// them.
    bool admitGroup() {
        const bool mustSave = suspectOrder.empty() || machine.holdsForWishes;
        for (; nextGroup < machine.start.groupCount(); ++nextGroup) {
            if (machine.items.size() >= schedule.mostItems || (mustSave && machine.budget < initialBudget / 4))
                return false;
            const ir::Extent id = groupAt(nextGroup);
            if (std::ranges::any_of(suspects, [&](const Item* suspect) { return suspect->id.group == id; }))
                continue;
            if (Group* group = machine.group(id)) {
                wantAllButSuspects(*group);
                ++nextGroup;
                return true;
            }
            break;
        }
        return false;
    }

    bool admitWave() {
        if (nextWave == schedule.waves.size())
            return false;
        switch (schedule.waves[nextWave]) {
        case Wave::Suspects: std::ranges::for_each(suspects, [&](Item* item) { want(*item); }); break;
        case Wave::SuspectsReversed:
            std::for_each(suspects.rbegin(), suspects.rend(), [&](Item* item) { want(*item); });
            break;
        case Wave::FirstSuspect: want(*suspects.front()); break;
        case Wave::Mates: std::ranges::for_each(suspects, [&](Item* item) { wantAllButSuspects(*item->group); }); break;
        case Wave::Others:
            if (admitGroup())
                return true;
        }
        ++nextWave;
        return true;
    }

    void summonGroup(Group& group) {
        if (std::exchange(group.isSummoned, true))
            return;
        for (std::uint32_t linear = 0; linear < group.members.size() && machine.budget > withheld; ++linear)
            enqueue(machine.item(group, linear));
    }

    void summonGrid(const Item& waiter) {
        if (Integer{machine.start.groupCount()} * waiter.group->members.size() > largestGrid)
            return machine.noteObstacle(fmt::format("over {} work-items must meet at the grid sync", largestGrid),
                                        waiter.arrival.site);
        for (std::uint64_t index = 0; index < machine.start.groupCount(); ++index)
            if (Group* group = machine.group(groupAt(index)))
                summonGroup(*group);
    }

    /// Queues those whom the blocked work-items wait for.
    void summon() {
        std::erase_if(blocked, [](const Item* item) {
            return item->group->isHalted || (item->state != State::Waiting && item->state != State::Exchanging);
        });
        const void* summoned = nullptr;
        Members last;
        for (Item* waiter : blocked) {
            const Arrival& arrival = waiter->arrival;
            if (waiter->state == State::Waiting && arrival.isGroupWide()) {
                if (arrival.sync->scope == ir::Scope::Device && !waiter->group->isSummoned)
                    summonGrid(*waiter);
                summonGroup(*waiter->group);
            } else if (summoned != waiter->group || last != arrival.members) {
                summoned = waiter->group;
                last = arrival.members;
                for (std::uint32_t linear = last.first; linear < last.end; ++linear)
                    if (last.has(linear))
                        enqueue(machine.item(*waiter->group, linear));
            }
        }
        machine.budget -= static_cast<std::int64_t>(blocked.size());
        std::erase_if(blocked,
                      [](const Item* item) { return item->state == State::Waiting && item->arrival.isGroupWide(); });
    }

    bool refill() {
        summon();
        while (queue.empty() && !sawGoal && admitWave()) {
        }
        // What a spinning loop waits for may have to come from any group.
        if (queue.empty() && !sawGoal && !spinning.empty())
            admitGroup();
        for (Item* item : std::exchange(spinning, {}))
            enqueue(*item);
        if (queue.empty() && std::exchange(machine.holdsForWishes, false))
            for (Wish& wish : machine.wishes)
                if (wish.held != nullptr) {
                    wish.held->state = State::Runnable;
                    enqueue(*std::exchange(wish.held, nullptr));
                }
        return !queue.empty();
    }

    /// The lanes that are least far take their next visible step together.
    Pause runInLockStep(Item& item) {
        Group& group = *item.group;
        const std::uint32_t first = item.linear / lockStepWidth * lockStepWidth;
        std::vector<Item*> lanes;
        for (std::uint32_t linear = first; linear < std::min<std::size_t>(first + lockStepWidth, group.members.size());
             ++linear) {
            Item& lane = machine.item(group, linear);
            if (lane.state == State::Stopped)
                return Pause::Blocked;
            if (lane.state != State::Runnable || (!lanes.empty() && lane.step > lanes.front()->step))
                continue;
            if (!lanes.empty() && lane.step < lanes.front()->step)
                lanes.clear();
            lanes.push_back(&lane);
        }
        machine.ordering.advance(item.agent);
        Pause pause = Pause::Yielded;
        for (Item* lane : lanes) {
            const Pause own = group.isHalted ? Pause::Blocked : runLane(*lane, machine.budget, true);
            pause = own == Pause::Spinning ? own : pause;
        }
        return item.state == State::Runnable ? pause : Pause::Blocked;
    }

    Pause runLane(Item& item, std::int64_t steps, bool isStepwise) {
        const Pause pause = runItem(machine, item, steps, isStepwise);
        if (item.state == State::Waiting || item.state == State::Exchanging)
            blocked.push_back(&item);
        return pause;
    }

    void runNext() {
        if (schedule.pace == Pace::Random)
            std::swap(queue.front(), queue[scramble(schedule.seed, ++draws) % queue.size()]);
        Item& item = *queue.front();
        queue.pop_front();
        item.isQueued = false;
        if (item.state != State::Runnable || item.group->isHalted)
            return;
        const bool isStepwise = schedule.pace != Pace::Whole;
        const std::int64_t slice = std::min(timeSlice, machine.budget - withheld);
        const Pause pause = lockStepWidth != 0 ? runInLockStep(item) : runLane(item, slice, isStepwise);
        const bool staysOn = schedule.pace == Pace::Random && scramble(~schedule.seed, draws) % 2 == 0;
        if (pause == Pause::Spinning)
            spinning.push_back(&item);
        else if (pause == Pause::Yielded)
            enqueue(item, staysOn || machine.isPreempted);
        if (!machine.woken.empty())
            enqueueWoken();
    }

    void enqueueWoken() {
        const bool isUrgent = std::exchange(machine.isPreempted, false);
        const bool suspectsLead = schedule.waves.front() <= Wave::FirstSuspect;
        for (Item* suspect : suspectOrder)
            if (suspectsLead && !isUrgent && std::ranges::count(machine.woken, suspect) > 0)
                enqueue(*suspect);
        for (Item* item : machine.woken)
            if (item->isWanted || item->group->isSummoned || isUrgent)
                enqueue(*item, isUrgent);
        machine.woken.clear();
    }

    Machine& machine;
    const Schedule& schedule;
    const unsigned lockStepWidth;
    const std::int64_t initialBudget = machine.budget;
    std::int64_t withheld = 0; ///< The part of the budget that this run will not use.
    std::vector<Item*> suspects, suspectOrder, blocked, spinning;
    std::deque<Item*> queue;
    std::size_t nextWave = 0;
    std::uint64_t nextGroup = 0;
    std::uint64_t draws = 0;
    bool sawGoal = false;
    bool sawSuspectsEnd = false;
};

} // namespace

void runSchedule(Machine& machine, const Schedule& schedule) { Scheduler(machine, schedule).run(); }

} // namespace gridproof::replay
