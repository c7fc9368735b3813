// The further verifications that advice may spend on one launch.
//
// Their number is fixed by the kernel's size and difficulty, so the same input gets the same advice on any machine. The
// clock is only a backstop, which keeps advice from using up the launch's time.
#pragma once

#include "verify/explain.h"

namespace gridproof::verify {

/// An address that rests on more open arguments than this has no simple size, needs more than one precondition, and
/// makes trials slow.
inline constexpr std::size_t mostOpenArguments = 4;

class Trials {
public:
    Trials(const Subject& subject, const Decision& original, std::chrono::steady_clock::time_point deadline);

    /// Starts a search that may take up to `count` of the trials that are left.
    void allow(unsigned count) { allowed = count; }
    bool exhausted() const;

    /// Counts a trial that failed before it could be run.
    void spend();

    /// Nothing if no trial is left, or if no launch satisfies the facts.
    std::optional<Decision> run(const ir::Kernel& kernel, const ir::Launch& launch, const PerProperty<bool>& properties,
                                bool verdictOnly = true);

    /// What a change to mend `mended` must prove: that property, and those that held before.
    PerProperty<bool> goal(Property mended) const;

    /// What it means that `goal` has been proved, to follow "verified:".
    std::string outcome(const PerProperty<bool>& goal) const;

    const Subject& subject;
    const Decision& original;

private:
    std::chrono::steady_clock::time_point deadline;
    double secondsEach;
    unsigned left;
    unsigned allowed = 0;
    std::size_t work = 0;
};

bool isProof(const Decision& decision);

PerProperty<bool> only(Property property);

} // namespace gridproof::verify
