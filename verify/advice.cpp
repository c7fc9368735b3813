#include "verify/advice.h"

#include "verify/advice/preconditions.h"
#include "verify/advice/repairs.h"
#include "verify/advice/sizes.h"

#include <llvm/ADT/STLExtras.h>

namespace gridproof::verify {

void addAdvice(const Subject& subject, const Decision& decision, SourceTexts& sources, report::Result& result,
               std::chrono::steady_clock::time_point deadline) {
    Trials trials(subject, decision, deadline);
    const auto attach = [&](std::optional<report::Advice> advice, const auto& belongs) {
        if (const auto finding = llvm::find_if(result.findings, belongs); advice && finding != result.findings.end())
            finding->advice.push_back(std::move(*advice));
    };

    // What a kernel does after its barriers diverge is undefined, so its other defects wait their turn.
    const bool diverges = decision.status[Property::Divergence] == Status::Defect;
    for (const Property property : {Property::Divergence, Property::Race, Property::Bounds})
        if (decision.status[property] == Status::Defect && (!diverges || property == Property::Divergence))
            attach(findRepair(trials, sources, property),
                   [&](const report::Finding& finding) { return finding.confirmed && finding.kind == property; });

    if (!diverges)
        for (auto& [object, advice] : findSizes(trials, sources)) {
            const std::string& name = subject.kernel.objects[object].name;
            attach(std::move(advice), [&](const report::Finding& finding) {
                return finding.kind == Property::Bounds && finding.object && finding.object->name == name;
            });
        }

    attach(findPrecondition(trials), [](const report::Finding& finding) { return finding.confirmed; });
}

} // namespace gridproof::verify
