// What the pipeline does with facts that a parser has accepted.
#pragma once

#include "specs/cases.h"

namespace gridproof {

inline void useFacts(const specs::Facts& facts) {
    for (const specs::Case& aliasing : specs::aliasCases(specs::sweepCases(overlay(facts, facts)).back().facts))
        launchSpec(aliasing.facts);
    buildOptions(facts);
    checkOptions(facts, {});
    for (const specs::Clause& clause : facts)
        mention(clause, "n");
}

} // namespace gridproof
