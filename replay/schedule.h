// Who runs when. Work-items are let in wave by wave, each wave once all before it can go no further. Others are run
// only as far as a barrier needs them, so the cost follows the suspects and not the size of the launch.
#pragma once

#include "replay/machine.h"

namespace gridproof::replay {

enum class Wave : std::uint8_t {
    Suspects,
    SuspectsReversed,
    FirstSuspect,
    Mates,  ///< The rest of the suspects' groups.
    Others, ///< The other groups, one at a time.
};

enum class Pace : std::uint8_t {
    Whole,       ///< Each runs until it must wait.
    Alternating, ///< Each makes one access in turn.
    Random,
};

struct Schedule {
    std::vector<Wave> waves{Wave::Suspects, Wave::Mates};
    Pace pace = Pace::Whole;
    std::uint64_t seed = 0;
    bool isOneWave = false;      ///< All are let in at once.
    bool holdsForWishes = false; ///< A suspect waits at an atomic until the cell has the value that the witness wants.
    std::uint64_t mostItems = 4096; ///< No further group is let in past this.
    /// The steps that the run goes on for once the suspects are done.
    std::int64_t afterSuspects = 100'000;
};

/// Runs until the budget is spent, nobody can go on, or soon after the witness's defect is seen.
void runSchedule(Machine& machine, const Schedule& schedule);

} // namespace gridproof::replay
