#include "specs/cases.h"

#include <fmt/format.h>

#include <algorithm>

namespace gridproof::specs {
namespace {

/// The buffer that `name` is another name for, by the aliases so far.
Text representative(const Facts& facts, Text name) {
    for (const Clause& clause : facts)
        if (clause.key == Key::Alias && clause.values[1].text == name.text)
            name.text = clause.values[0].text;
    return name;
}

/// Keeps the aliases a forest, so that `a=c` and `b=c` do not give c two places.
void addAlias(Facts& facts, const Clause& pair) {
    Text first = representative(facts, pair.values[0]), second = representative(facts, pair.values[1]);
    if (first.text == second.text)
        return;
    const bool secondIsPlaced = std::ranges::any_of(
        facts, [&](const Clause& clause) { return clause.key == Key::Window && clause.values[0].text == second.text; });
    if (secondIsPlaced)
        std::swap(first, second);
    facts.push_back({Key::Alias, {std::move(first), std::move(second)}});
}

} // namespace

std::vector<Case> sweepCases(const Facts& facts) {
    std::vector<Case> cases{{"", facts}};
    for (std::size_t index = 0; index < facts.size(); ++index) {
        const auto& [key, values] = facts[index];
        if (key != Key::Sweep)
            continue;
        if (cases.size() * (values.size() - 1) > mostSweepCombinations)
            throw InputError(values[0].position,
                             fmt::format("the sweeps have over {} combinations, the limit", mostSweepCombinations));
        std::vector<Case> longer;
        for (const Case& shorter : cases) {
            for (const Text& value : std::span(values).subspan(1)) {
                longer.push_back({joinLabels(shorter.label, values[0].text + "=" + value.text), shorter.facts});
                longer.back().facts[index] = {Key::Define, {values[0], value}};
            }
        }
        cases = std::move(longer);
    }
    return cases;
}

std::vector<Case> aliasCases(const Facts& facts) {
    std::vector<Case> cases(1);
    for (const Clause& clause : facts)
        if (clause.key != Key::Alias && clause.key != Key::MayAlias)
            cases[0].facts.push_back(clause);
    for (const Clause& clause : facts)
        if (clause.key == Key::Alias)
            addAlias(cases[0].facts, clause);
    for (const Clause& pair : facts) {
        if (pair.key != Key::MayAlias)
            continue;
        if (cases.size() >> mostMayAliasPairs != 0)
            throw InputError(pair.values[0].position,
                             fmt::format("there are over {} `may-alias` pairs, the limit", mostMayAliasPairs));
        for (std::size_t index = 0, count = cases.size(); index < count; ++index) {
            Case same = cases[index];
            same.label += fmt::format("{}`{}` is `{}`", same.label.empty() ? "" : " and ", pair.values[0].text,
                                      pair.values[1].text);
            addAlias(same.facts, pair);
            cases.push_back(std::move(same));
        }
    }
    return cases;
}

std::string joinLabels(const std::string& first, const std::string& second) {
    return first + (first.empty() || second.empty() ? "" : " ") + second;
}

} // namespace gridproof::specs
