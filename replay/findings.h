// The defects of one run: for each kind and pair of source lines, the plainest one seen.
#pragma once

#include "replay/memory.h"

#include <tuple>

namespace gridproof::replay {

struct Machine;

/// A property, and its one or two lines in order.
using Lines = std::tuple<Property, std::string_view, unsigned, std::string_view, unsigned>;

Lines linesOf(const ir::Kernel& kernel, Property property, ir::SiteId first, ir::SiteId second);

/// Less is plainer: different values, no undefined ones, any schedule, then smaller IDs.
struct Rank {
    bool sameValue = false;
    bool needsLuck = false;
    bool needsSchedule = false;
    std::array<std::uint64_t, 12> ids{};

    auto operator<=>(const Rank&) const = default;
};

struct Finding {
    Rank rank;
    ir::Defect defect;   ///< Without its configuration and contents.
    bool isGoal = false; ///< It is the defect that the witness stands for, though maybe in other work-items.
};

class Findings {
public:
    explicit Findings(Machine& machine) : machine(machine) {}

    void addOverrun(const Access& access);
    /// `byte` is the first that they share, in their storage.
    void addRace(const Access& earlier, const Access& later, std::int64_t byte, bool sameValue, Taint taint);
    void addDivergence(const Item& waiter, const Item& other);
    void addAssertion(Item& item, ir::ValueId assertion, Taint taint);

    std::map<Lines, Finding> found;
    bool hasGoal = false;

private:
    struct Party {
        const Item* item = nullptr;
        ir::SiteId site = ir::none;
    };

    /// The defect to fill in, or null if a plainer one is known.
    ir::Defect* admit(Property property, Party first, Party second, bool sameValue, Taint taint);
    bool isGoal(Property property, Party first, Party second) const;
    ir::Event eventOf(const Item& item, ir::ValueId instruction, Trail::Mark mark) const;
    ir::Event eventOf(const Access& access) const;
    ir::Unordered whyUnordered(const Access& earlier, const Access& later) const;
    void nameTexel(ir::Defect& defect) const;

    Machine& machine;
};

} // namespace gridproof::replay
