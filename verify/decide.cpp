// Each property is argued about the first defect of a run, so it may assume that the others have held so far. A launch
// is proved when no kind of defect can be the first.
#include "verify/decide.h"

#include "encoder/divergence.h"
#include "encoder/launch_cases.h"
#include "encoder/races.h"
#include "support/stopwatch.h"
#include "verify/decide/assumptions.h"
#include "verify/decide/candidates.h"
#include "verify/decide/contradictions.h"

#include <memory>
#include <ostream>

namespace gridproof::verify {
namespace {

using encoder::Encoding;
using encoder::Obligation;
using encoder::Precision;
using solver::Effort;

/// For one property at one precision. Past these, more obligations would not change the verdict.
constexpr std::size_t mostGaps = 4, mostAfterDefect = 16, mostSearches = 3;

using Gaps = std::vector<Gap>;

/// Some of the launches that the facts allow.
struct Case {
    const ir::Launch& launch;
    unsigned subGroupSize;
    std::size_t siblings = 1; ///< How many cases the splits that led here have made.
};
constexpr std::size_t mostCases = 200, mostFailedCases = 3;

bool isRefinable(const Gap& gap) { return gap.cause != Gap::Cause::NoSize && gap.cause != Gap::Cause::Unmodelled; }

bool isHard(const PerProperty<Gaps>& gaps) {
    return std::ranges::any_of(gaps.values, [](const Gaps& own) {
        return std::ranges::count(own, Gap::Cause::SolverLimit, &Gap::cause) != 0;
    });
}

solver::Solver::Deadline deadlineAfter(double seconds) {
    const std::chrono::duration<double> limit(std::min(seconds, 1e6));
    return std::chrono::steady_clock::now() + std::chrono::duration_cast<std::chrono::steady_clock::duration>(limit);
}

class Decider {
public:
    Decider(const ir::Kernel& kernel, const ir::Launch& launch, const CheckOptions& checks,
            const DecideOptions& options)
        : kernel_(kernel), launch_(launch), checks_(checks), options_(options),
          solver_(deadlineAfter(checks.timeoutSeconds), options.queries),
          candidates_(kernel, launch, checks_, solver_, decision_) {}

    Decision run() {
        double seconds = 0;
        {
            const Stopwatch stopwatch(seconds);
            PerProperty<bool> needed;
            for (const Property property : allProperties)
                needed[property] = isNeeded(property);
            for (const unsigned size : launch_.subGroupSizes)
                if (!options_.verdictOnly || (decision_.gaps.empty() && !candidates_.foundAny()))
                    for (const Gaps& gaps : decideCase({launch_, size}, needed).values)
                        decision_.gaps.insert(decision_.gaps.end(), gaps.begin(), gaps.end());
        }
        if (!isLaunchable_)
            throw blameContradiction(kernel_, launch_);
        decision_.solveSeconds = seconds - decision_.encodeSeconds - decision_.replaySeconds;
        decision_.work = solver_.work();
        conclude();
        return std::move(decision_);
    }

private:
    /// A race proof counts barriers, which means nothing if they diverge.
    bool isNeeded(Property property) const {
        return checks_.requested[property] || (property == Property::Divergence && checks_.requested[Property::Race]);
    }

    std::unique_ptr<Encoding> encode(const Case& part, Precision precision, bool convergent) {
        const Stopwatch stopwatch(decision_.encodeSeconds);
        auto encoding =
            std::make_unique<Encoding>(kernel_, part.launch, part.subGroupSize,
                                       encoder::Settings{precision, convergent, checks_, solver_.deadline()});
        if (options_.summaries != nullptr)
            *options_.summaries << toString(kernel_, encoding->summary) << '\n';
        return encoding;
    }

    /// Raises the precision until each open property is proved or refuted, and gives the gaps that remain.
    PerProperty<Gaps> decideCase(const Case& part, PerProperty<bool> open) {
        PerProperty<Gaps> gaps;
        for (const Precision precision :
             {Precision::Fast, Precision::Inferring, Precision::Unrolled, Precision::Bounded}) {
            std::unique_ptr<Encoding> encoding;
            try {
                encoding = encode(part, precision, true);
                if (precision == Precision::Fast && !admit(*encoding))
                    return gaps;

                attempt(part, encoding, open, gaps);
            } catch (const solver::Overflow& limit) {
                return giveUp(limit, open, std::move(gaps));
            } catch (const encoder::OutOfTime& limit) {
                return giveUp(limit, open, std::move(gaps));
            }
            if (precision == Precision::Inferring && !candidates_.foundAny())
                searchHarder(gaps);
            for (const Property property : allProperties)
                open[property] =
                    open[property] && !candidates_.found(property) && std::ranges::any_of(gaps[property], isRefinable);
            if (open == PerProperty<bool>{} || solver_.isOutOfTime() ||
                (precision == Precision::Inferring && !encoding->summary.hasLoops) ||
                (candidates_.foundAny() && (precision > Precision::Fast || options_.verdictOnly || isHard(gaps))))
                break;
            if (precision == Precision::Fast && !candidates_.foundAny() &&
                decideBySplitting(part, *encoding, open, gaps))
                break;
        }
        return gaps;
    }

    PerProperty<Gaps> giveUp(const std::exception& limit, const PerProperty<bool>& open, PerProperty<Gaps> gaps) {
        isLaunchable_ = true;
        for (const Property property : allProperties)
            if (open[property] && gaps[property].empty())
                gaps[property] = {{property, Gap::Cause::SolverLimit, {}, ir::none, limit.what()}};
        return gaps;
    }

    bool admit(const Encoding& encoding) {
        if (isImpossible(encoding))
            return false;
        if (!std::exchange(isLaunchable_, true))
            decision_.assumptions = assumptionsOf(encoding);
        return true;
    }

    /// False if the launch has no useful split.
    bool decideBySplitting(const Case& part, const Encoding& encoding, const PerProperty<bool>& open,
                           PerProperty<Gaps>& gaps) {
        std::set<ir::SiteId> sites;
        for (const Gaps& own : gaps.values)
            for (const Gap& gap : own)
                if (isRefinable(gap))
                    sites.insert(gap.sites.begin(), gap.sites.end());
        const std::vector<ir::Fact> cases = splitLaunch(encoding, sites, solver_);
        if (cases.empty() || cases.size() * part.siblings > mostCases)
            return false;
        for (const Property property : allProperties)
            if (open[property])
                gaps[property].clear();
        std::size_t tried = 0, failed = 0;
        for (; tried < cases.size() && failed < mostFailedCases && !candidates_.foundAny(); ++tried) {
            ir::Launch narrowed = part.launch;
            narrowed.facts.push_back(cases[tried]);
            const PerProperty<Gaps> left =
                decideCase({narrowed, part.subGroupSize, std::max<std::size_t>(cases.size(), 2) * part.siblings}, open);
            for (const Property property : allProperties) {
                gaps[property].insert(gaps[property].end(), left[property].begin(), left[property].end());
                failed += std::ranges::any_of(left[property], isRefinable) ? 1 : 0;
            }
        }
        for (const Property property : allProperties)
            if (tried < cases.size() && open[property] && gaps[property].empty())
                gaps[property].push_back(
                    {property,
                     Gap::Cause::NotReproduced,
                     {sites.begin(), std::next(sites.begin(), sites.empty() ? 0 : 1)},
                     ir::none,
                     "this was not checked for every size, since another check had already failed"});
        return true;
    }

    void searchHarder(PerProperty<Gaps>& gaps) {
        for (Gaps& own : gaps.values)
            for (std::size_t i = 0; i < std::min(own.size(), mostSearches) && !candidates_.foundAny(); ++i)
                candidates_.search(own[i]);
    }

    /// Replaces the gaps of each open property by those that this encoding leaves.
    void attempt(const Case& part, std::unique_ptr<Encoding>& encoding, const PerProperty<bool>& open,
                 PerProperty<Gaps>& gaps) {
        const Precision precision = encoding->settings.precision;
        PerProperty<Gaps> left;
        // Agreement is what justifies the encoding, so it is confirmed even where divergence is not in question.
        Gaps& divergence = left[Property::Divergence];
        findDisagreements(*encoding, into(divergence, *encoding, Effort::Normal));
        if (!divergence.empty() && !candidates_.found(Property::Divergence)) {
            Gaps disagreements = std::exchange(divergence, {});
            encoding = encode(part, precision, false);
            if (open[Property::Divergence])
                findMismatchedMeetings(*encoding, into(divergence, *encoding, Effort::Normal));
            if (!divergence.empty())
                divergence.insert(divergence.begin(), disagreements.front());
        }
        if (open[Property::Bounds])
            checkBounds(*encoding, left[Property::Bounds]);
        if (open[Property::Race])
            findRaces(*encoding, solver_, into(left[Property::Race], *encoding));
        if (open[Property::Assertion])
            for (const encoder::Hazard& hazard : encoding->summary.failedAssertions)
                into(left[Property::Assertion],
                     *encoding)(encoding->unreachable(Property::Assertion, hazard.instruction, hazard.guard));
        const Gaps unmodelled = reachableHazards(*encoding);

        for (const Property property : allProperties) {
            if (!open[property] || precision == Precision::Bounded)
                continue;
            gaps[property] = std::move(left[property]);
            for (Gap gap : unmodelled) {
                gap.property = property;
                gaps[property].push_back(std::move(gap));
            }
            if (solver_.isOutOfTime() && gaps[property].empty())
                gaps[property].push_back({property, Gap::Cause::SolverLimit, {}, ir::none, "the time limit ran out"});
        }
        if (precision == Precision::Bounded && !candidates_.foundAny())
            searchHarder(left);
    }

    /// The utmost is spent only where it could still complete a proof.
    Effort effortFor(Precision precision, const Gaps& gaps) const {
        if (candidates_.foundAny() || precision == Precision::Fast)
            return Effort::Brief;
        return gaps.empty() && precision != Precision::Bounded ? Effort::Utmost : Effort::Normal;
    }

    encoder::Discharge into(Gaps& gaps, const Encoding& encoding, Effort most = Effort::Utmost) {
        return [this, &gaps, &encoding, most](const Obligation& obligation) {
            const Effort effort = std::min(most, effortFor(encoding.settings.precision, gaps));
            if (std::optional<Gap> gap = candidates_.discharge(encoding, obligation, effort))
                gaps.push_back(std::move(*gap));
            const std::size_t limit = options_.verdictOnly                     ? 1
                                      : candidates_.found(obligation.property) ? mostAfterDefect
                                                                               : mostGaps;
            const bool isStuck = std::ranges::count(gaps, Gap::Cause::SolverLimit, &Gap::cause) > 1;
            return !isStuck && gaps.size() < limit && !solver_.isOutOfTime();
        };
    }

    void checkBounds(const Encoding& encoding, Gaps& gaps) {
        std::set<ir::ObjectId> unsized;
        Gaps missing;
        solver::TermSet asked;
        bool wanted = true;
        for (const encoder::Access& access : encoding.summary.accesses) {
            const solver::Term condition = access.outside ? access.guard & access.outside : access.guard;
            if (condition.isFalse() || unsized.contains(access.object) ||
                (access.outside && (!wanted || !asked.insert(condition).second)))
                continue;
            const Obligation obligation =
                encoding.unreachable(Property::Bounds, access.instruction, condition, access.object);
            if (access.outside) {
                wanted = into(gaps, encoding)(obligation);
            } else if (!solver_.refutes(obligation.formula, Effort::Presolve)) {
                unsized.insert(access.object);
                missing.push_back({Property::Bounds, Gap::Cause::NoSize, sitesOf(access.instruction), access.object,
                                   "`" + kernel_.objects[access.object].name + "` has no declared size"});
            }
        }
        gaps.insert(gaps.end(), missing.begin(), missing.end());
    }

    Gaps reachableHazards(const Encoding& encoding) {
        Gaps gaps;
        for (const encoder::Hazard& hazard : encoding.summary.unmodelled)
            if (gaps.size() < mostGaps &&
                !solver_.refutes(encoding.unreachable(Property::Race, hazard.instruction, hazard.guard).formula,
                                 Effort::Brief))
                gaps.push_back(
                    {Property::Race, Gap::Cause::Unmodelled, sitesOf(hazard.instruction), ir::none, hazard.reason});
        return gaps;
    }

    std::vector<ir::SiteId> sitesOf(ir::ValueId instruction) const {
        const ir::SiteId site = kernel_[instruction].site;
        return site == ir::none ? std::vector<ir::SiteId>{} : std::vector{site};
    }

    Status statusOf(Property property) const {
        if (!checks_.requested[property])
            return Status::Skipped;
        if (candidates_.found(property))
            return Status::Defect;
        if (std::ranges::count(decision_.gaps, property, &Gap::property) != 0)
            return Status::Undecided;
        return decision_.gaps.empty() && !candidates_.foundAny() ? Status::Proved : Status::Conditional;
    }

    void conclude() {
        Gaps& gaps = decision_.gaps;
        // A divergence that was not asked about is still a reason not to trust the race proof.
        for (Gap& gap : gaps) {
            if (!checks_.requested[gap.property]) {
                gap = {Property::Race, Gap::Cause::Unmodelled, gap.sites, ir::none,
                       "this barrier may diverge, which leaves its order unknown"};
            }
        }
        std::erase_if(gaps, [this](const Gap& gap) { return candidates_.found(gap.property); });
        std::set<std::tuple<Property, std::vector<ir::SiteId>, ir::ObjectId>> seen;
        std::erase_if(gaps,
                      [&seen](const Gap& gap) { return !seen.emplace(gap.property, gap.sites, gap.object).second; });

        for (const Property property : allProperties)
            decision_.status[property] = statusOf(property);
        std::ranges::sort(decision_.defects, {}, [this](const ir::Defect& defect) {
            const ir::SiteId site = defect.events.front().site;
            return std::tuple(site == ir::none ? Position() : kernel_.sites[site].position, defect.property,
                              defect.events.back().site);
        });
    }

    const ir::Kernel& kernel_;
    const ir::Launch& launch_;
    const CheckOptions& checks_;
    const DecideOptions& options_;
    solver::Solver solver_;
    Decision decision_;
    Candidates candidates_;
    bool isLaunchable_ = false;
};

} // namespace

Decision decide(const ir::Kernel& kernel, const ir::Launch& launch, const CheckOptions& checks,
                const DecideOptions& options) {
    return Decider(kernel, launch, checks, options).run();
}

} // namespace gridproof::verify
