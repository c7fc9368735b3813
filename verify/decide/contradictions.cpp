#include "verify/decide/contradictions.h"

#include <ranges>

namespace gridproof::verify {

bool isImpossible(const encoder::Encoding& encoding) {
    const encoder::Obligation start = encoding.unreachable(Property::Race, ir::none, encoding.summary.assumed);
    return solver::Solver().refutes(start.formula & start.detail, solver::Effort::Normal);
}

InputError blameContradiction(const ir::Kernel& kernel, const ir::Launch& launch) {
    const auto isPossible = [&kernel](const ir::Launch& changed) {
        return !isImpossible(encoder::Encoding(kernel, changed, changed.subGroupSizes[0], {}));
    };
    ir::Launch partial = launch;
    partial.uniformGroups = false;
    const std::string hint =
        launch.uniformGroups && isPossible(partial) ? " (the local size must divide the global size)" : "";

    for (const ir::Fact& fact : std::views::reverse(launch.facts)) {
        ir::Launch without = launch;
        std::erase_if(without.facts, [&fact](const ir::Fact& other) {
            return other.position == fact.position && other.text == fact.text;
        });
        if (!fact.position.file.empty() && !fact.text.empty() && isPossible(without))
            return {fact.position, "no launch satisfies the facts: `" + fact.text + "` contradicts the others" + hint};
    }
    return {kernel.position, "no launch of `" + kernel.name + "` satisfies the facts and assumptions" + hint};
}

} // namespace gridproof::verify
