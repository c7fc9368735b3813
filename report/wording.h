// The sentences that several formats share, in the words of the kernel's language.
#pragma once

#include "report/result.h"

namespace gridproof::report {

struct Words {
    std::string_view item, group, subGroup;
    std::string_view localSpace; ///< "local" or "shared"
    std::string_view barrier;
};

const Words& words(Language language);

struct PropertyWords {
    std::string_view defects;   ///< "data races"
    std::string_view guarantee; ///< What a proof shows. `{0}` stands for Words::item and `{1}` for Words::group.
};

const PropertyWords& words(Property property);
std::string guarantee(Property property, Language language);

/// "1 element", "2 elements"
std::string plural(std::uint64_t count, std::string_view noun);

/// "a", "a and b", "a, b and c"
std::string enumerate(const std::vector<std::string>& parts, std::string_view conjunction = "and");

/// "5" or "(5,0)"
std::string coordinates(const Triple& triple, unsigned dimensions);

/// "scan.cl:31:9", with as much as is known.
std::string describe(const Position& position);

/// "line 31", and the file too if it is not `home`.
std::string describeLine(const Position& position, std::string_view home);

/// "work-item 70 (local 6, group 1)" or "thread 6, block 1"
std::string describe(const WorkItem& item, const Launch& launch, Language language);

/// "global size 1024, local size 64; n = 5"
std::string describe(const Launch& launch, Language language);

/// "n = 5, m = 6"
std::string describe(const std::vector<NamedValue>& values);

/// "iteration 2 of the loop at line 9", and so on outwards.
std::string describe(const std::vector<Iteration>& iterations);

/// "in `helper`, called at line 20", and so on outwards.
std::string describe(const std::vector<Call>& callPath, std::string_view home);

/// "writes sums[3] at line 7, in iteration 2 of the loop at line 5"
std::string describeAction(const Site& site, std::string_view home);

struct DiffLine {
    char sign = ' ';   ///< '-', '+', or ' ' for a line that stays.
    unsigned line = 0; ///< 0 for one that is added.
    std::string text;
};

/// The edits and the facts of a piece of advice.
std::vector<DiffLine> diff(const Advice& advice);

/// What a status means for a reader who has not seen the manual.
std::string_view explain(Status status);

/// The kernel's name, and the launch's if it has one.
std::string title(const Result& result);

/// "3 launches: 2 proved, 1 with defects"
std::string summarise(const std::vector<Result>& results);

/// Where a finding is reported: its first site, or else the kernel.
Position anchor(const Finding& finding, const Result& result);

/// The findings worth showing to a person: an obstacle that stops several properties appears once.
std::vector<const Finding*> distinctFindings(const Result& result);

/// The properties that are part of a report on this result.
std::vector<Property> reportedProperties(const Result& result);

inline constexpr std::string_view limitsOfProof =
    "A proof does not say that a kernel computes the right values. If a proved kernel crashes or gives different "
    "results from run to run, check that the host launches it as assumed and initialises what it reads, and whether "
    "it depends on the order of its atomics. After that, suspect the compiler or the driver.";

} // namespace gridproof::report
