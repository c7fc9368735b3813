#include "verify/advice/trials.h"

#include "report/wording.h"

#include <llvm/ADT/STLExtras.h>

namespace gridproof::verify {
namespace {

constexpr std::size_t mostWork = 3000;

bool metSolverLimit(const Decision& decision) {
    return llvm::any_of(decision.gaps, [](const Gap& gap) { return gap.cause == Gap::Cause::SolverLimit; });
}

unsigned trialsFor(const ir::Kernel& kernel) {
    constexpr std::array<std::pair<std::size_t, unsigned>, 3> byInstructions{{{1000, 10}, {4000, 5}, {16000, 2}}};
    for (const auto& [instructions, trials] : byInstructions)
        if (kernel.instructions.size() <= instructions)
            return trials;
    return 0;
}

} // namespace

Trials::Trials(const Subject& subject, const Decision& original, std::chrono::steady_clock::time_point deadline)
    : subject(subject), original(original), deadline(deadline),
      secondsEach(1 + 2 * (original.encodeSeconds + original.solveSeconds + original.replaySeconds)),
      left(metSolverLimit(original) || original.work > mostWork ? 0 : trialsFor(subject.kernel)) {}

bool Trials::exhausted() const {
    const std::chrono::duration<double> remaining = deadline - std::chrono::steady_clock::now();
    return left == 0 || allowed == 0 || remaining.count() < 2 * secondsEach;
}

void Trials::spend() {
    left -= left != 0 ? 1 : 0;
    allowed -= allowed != 0 ? 1 : 0;
}

std::optional<Decision> Trials::run(const ir::Kernel& kernel, const ir::Launch& launch,
                                    const PerProperty<bool>& properties, bool verdictOnly) {
    if (exhausted())
        return std::nullopt;
    spend();
    CheckOptions checks = subject.checks;
    checks.requested = properties;
    checks.timeoutSeconds = secondsEach;
    try {
        Decision decision = decide(kernel, launch, checks, {.verdictOnly = verdictOnly});
        // The next trial would be as hard, and as slow.
        work += decision.work;
        if (metSolverLimit(decision) || work > mostWork)
            left = 0;
        return decision;
    } catch (const InputError&) {
        return std::nullopt;
    }
}

PerProperty<bool> Trials::goal(Property mended) const {
    PerProperty<bool> goal = only(mended);
    for (const Property property : allProperties)
        goal[property] |= llvm::is_contained({Status::Proved, Status::Conditional}, original.status[property]);
    return goal;
}

std::string Trials::outcome(const PerProperty<bool>& goal) const {
    if (goal == subject.checks.requested)
        return "with this, the kernel is proved";
    std::vector<std::string> absent;
    for (const Property property : allProperties)
        if (goal[property])
            absent.emplace_back(report::words(property).defects);
    return "with this, the kernel is free of " + report::enumerate(absent);
}

bool isProof(const Decision& decision) { return verdictOf(decision) == report::Verdict::Proved; }

PerProperty<bool> only(Property property) {
    PerProperty<bool> properties;
    properties[property] = true;
    return properties;
}

} // namespace gridproof::verify
