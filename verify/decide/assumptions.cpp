#include "verify/decide/assumptions.h"

#include <fmt/format.h>

namespace gridproof::verify {

std::vector<std::string> assumptionsOf(const encoder::Encoding& encoding) {
    const ir::Kernel& kernel = encoding.kernel;
    const ir::Launch& launch = encoding.launch;
    const CheckOptions& checks = encoding.settings.checks;
    const encoder::LaunchTerms& terms = encoding.terms;
    const bool isOpenCl = kernel.language == Language::OpenCl;

    const auto pointers = std::ranges::count_if(
        kernel.objects, [](const ir::Object& object) { return object.isArgument && object.space != ir::Space::Local; });
    const bool someOverlap =
        std::ranges::any_of(launch.buffers, [](const ir::Buffer& buffer) { return buffer.storage != ir::none; });
    const bool usesSubGroups = std::ranges::any_of(kernel.instructions, [](const ir::Instruction& instruction) {
        const auto* sync = std::get_if<ir::Sync>(&instruction.detail);
        const auto* query = std::get_if<ir::Query>(&instruction.detail);
        return (sync != nullptr && sync->scope == ir::Scope::SubGroup) ||
               (query != nullptr && *query == ir::Query::SubGroupSize);
    });
    const auto isConstant = [](solver::Term size) { return size.isConstant(); };
    const bool isFixed = std::ranges::all_of(terms.global, isConstant) && std::ranges::all_of(terms.local, isConstant);

    const std::vector<std::pair<bool, std::string>> model{
        {pointers > 1, someOverlap ? "pointer arguments overlap only as declared" : "pointer arguments do not overlap"},
        {isOpenCl && launch.uniformGroups && !isFixed, "the local size divides the global size"},
        {isOpenCl && !launch.uniformGroups && !isFixed, "the last group may be partial"},
        {terms.sizeIsCapped,
         fmt::format("the launch has at most 2^{} work-items", encoder::LaunchTerms::mostWorkItemsExponent)},
        {isOpenCl && usesSubGroups,
         fmt::format("sub-groups are runs of {} consecutive linear local IDs, and the last may be partial",
                     fmt::join(launch.subGroupSizes, " or "))},
        {encoding.summary.hasLoops && !encoding.summary.meetings.empty() && checks.requested[Property::Divergence],
         "loops terminate: a work-item that loops for ever does not count as missing a barrier"},
        {encoding.summary.isHandedOver[static_cast<std::size_t>(ir::Space::Global)],
         "an atomic that sees the value of another also sees what was written before the fence ahead of that one"},
        {!checks.requested[Property::Bounds], "every access is in bounds (not checked)"},
        {checks.allowSameValueWrites, "two writes of the same value do not race"},
        {checks.onlyWithinGroups, "work-items of different groups do not race (not checked)"},
        {checks.lockStepWidth != 0,
         fmt::format("each run of {} work-items executes in lock-step", checks.lockStepWidth)},
    };
    std::vector<std::string> assumptions;
    const auto add = [&assumptions](const std::string& text) {
        if (!text.empty() && std::ranges::find(assumptions, text) == assumptions.end())
            assumptions.push_back(text);
    };
    for (const auto& [applies, text] : model)
        if (applies)
            add(text);
    for (const ir::Fact& fact : launch.facts)
        add(fact.text);
    for (const ir::Instruction& instruction : kernel.instructions)
        if (const auto* text = std::get_if<std::string>(&instruction.detail);
            text != nullptr && instruction.op == ir::Op::Assume)
            add(*text);
    return assumptions;
}

} // namespace gridproof::verify
