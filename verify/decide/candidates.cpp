#include "verify/decide/candidates.h"

#include "encoder/possible_handshakes.h"
#include "support/stopwatch.h"

namespace gridproof::verify {
namespace {

constexpr auto handshakeReason =
    "a lock or a fence-and-flag handshake may order these accesses, in a form that is not modelled";

} // namespace

Candidates::Candidates(const ir::Kernel& kernel, const ir::Launch& launch, const CheckOptions& checks,
                       solver::Solver& solver, Decision& decision)
    : kernel_(kernel), launch_(launch), checks_(checks), solver_(solver), decision_(decision) {}

bool Candidates::found(Property property) const {
    return std::ranges::count(decision_.defects, property, &ir::Defect::property) != 0;
}

Candidates::Lines Candidates::linesOf(Property property, const std::vector<ir::SiteId>& sites) const {
    Lines lines{property, {}};
    // A divergence is known by its barrier, wherever the other work-item is.
    for (const ir::SiteId site : sites)
        if (site != ir::none && (property != Property::Divergence || lines.second.empty()))
            lines.second.emplace(kernel_.sites[site].position.file, kernel_.sites[site].position.line);
    return lines;
}

std::optional<Gap> Candidates::discharge(const encoder::Encoding& encoding, const encoder::Obligation& obligation,
                                         solver::Effort effort) {
    if (obligation.formula.isFalse())
        return std::nullopt;
    Gap gap{obligation.property, Gap::Cause::SolverLimit, {}, obligation.object};
    for (const auto& suspect : obligation.suspects)
        if (suspect.instruction != ir::none && kernel_[suspect.instruction].site != ir::none)
            gap.sites.push_back(kernel_[suspect.instruction].site);
    if (reported_.contains(linesOf(gap.property, gap.sites)))
        return Gap{gap.property, Gap::Cause::NotReproduced, gap.sites};

    const bool isHandshake = gap.property == Property::Race &&
                             encoder::mayBeOrderedByHandshake(
                                 kernel_, obligation.suspects[0].instruction, obligation.suspects[1].instruction,
                                 obligation.suspects[0].workItem.group == obligation.suspects[1].workItem.group);
    if (!obligation.detail.isTrue() && solver_.refutes(obligation.formula, std::min(effort, solver::Effort::Normal)))
        return std::nullopt;
    const solver::Solution solution =
        findModel(encoding, obligation, effort, isHandshake ? solver::Terms{} : encoding.objectives(obligation));
    if (solution.answer == solver::Answer::Unsatisfiable)
        return std::nullopt;
    if (solution.answer == solver::Answer::Unknown) {
        gap.reason = solver_.isOutOfTime() ? "the time limit ran out" : "the arithmetic here is beyond the solver";
    } else if (isHandshake) {
        gap.cause = Gap::Cause::Handshake;
        gap.reason = handshakeReason;
    } else {
        gap.cause = Gap::Cause::NotReproduced;
        gap.candidate = encoding.witness(obligation, solution.model);
        replay(gap, replay::Effort::Witness);
    }
    return gap;
}

solver::Solution Candidates::findModel(const encoder::Encoding& encoding, const encoder::Obligation& obligation,
                                       solver::Effort effort, const solver::Terms& objectives) {
    // An open local size multiplies the group ID, but most defects show with the smallest groups.
    const solver::Term formula = obligation.formula & obligation.detail;
    for (const Integer extra : {0, 1}) {
        solver::Term smallest = formula->pool->truth(true);
        for (const solver::Term size : encoding.terms.local)
            if (size.is(solver::Kind::Variable))
                smallest = smallest & equal(size, size->range.low + (smallest.isTrue() ? extra : 0));
        if (smallest.isTrue() || obligation.detail.isTrue())
            break;
        if (solver::Solution found = solver_.solve(formula & smallest, solver::Effort::Brief, objectives);
            found.answer == solver::Answer::Satisfiable)
            return found;
    }
    return solver_.solve(formula, effort, objectives);
}

void Candidates::search(Gap& gap) {
    if (gap.candidate && !solver_.isOutOfTime())
        replay(gap, replay::Effort::Search);
}

void Candidates::replay(Gap& gap, replay::Effort effort) {
    const Stopwatch stopwatch(decision_.replaySeconds);
    replay::Outcome outcome = replay::run(kernel_, launch_, checks_, *gap.candidate, effort);
    gap.reason = outcome.obstacle.empty() ? "the run showed no defect here" : outcome.obstacle;
    for (ir::Defect& defect : outcome.defects) {
        if (defect.property == Property::Race &&
            encoder::mayBeOrderedByHandshake(kernel_, defect.events[0].instruction, defect.events[1].instruction,
                                             defect.events[0].workItem.group == defect.events[1].workItem.group))
            continue;
        std::vector<ir::SiteId> sites;
        sites.reserve(defect.events.size());
        for (const ir::Event& event : defect.events)
            sites.push_back(event.site);
        if (reported_.insert(linesOf(defect.property, sites)).second)
            decision_.defects.push_back(std::move(defect));
    }
}

} // namespace gridproof::verify
