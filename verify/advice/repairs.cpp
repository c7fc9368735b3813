#include "verify/advice/repairs.h"

#include "verify/advice/changes.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <set>

namespace gridproof::verify {
namespace {

constexpr unsigned trialsForRepair = 5;
constexpr std::size_t mostSteps = 4;

struct Repair {
    std::string text;
    std::vector<std::string> steps;
};

/// Keeps the line endings of what it replaces.
std::string applied(std::string text, std::vector<Replacement> replacements) {
    std::ranges::sort(replacements, std::greater{}, &Replacement::begin);
    for (auto& [begin, end, inserted] : replacements) {
        std::copy_if(text.begin() + begin, text.begin() + end, std::back_inserter(inserted),
                     [](char c) { return c == '\r' || c == '\n'; });
        text.replace(begin, end - begin, inserted);
    }
    return text;
}

std::vector<report::Edit> editsBetween(const report::SourceFile& before, const report::SourceFile& after) {
    std::vector<report::Edit> edits;
    for (unsigned line = 1; line <= before.lineCount(); ++line) {
        if (before.line(line) == after.line(line))
            continue;
        report::Edit& edit = edits.emplace_back(report::Edit{line, report::printable(before.line(line))});
        if (!after.line(line).empty())
            for (const llvm::StringRef part : llvm::split(after.line(line), lineBreak))
                edit.after.push_back(report::printable(part));
    }
    return edits;
}

class RepairSearch {
public:
    RepairSearch(Trials& trials, const PerProperty<bool>& goal) : trials(trials), subject(trials.subject), goal(goal) {}

    std::optional<Repair> mend(const ir::Kernel& kernel, const ir::Defect& defect, SourceTexts& sources,
                               const std::vector<std::string>& steps) {
        for (const Change& change : proposeChanges(subject, kernel, defect, sources)) {
            frontend::Source source = subject.source;
            source.text = applied(sources.main().file().text(), change.replacements);
            if (trials.exhausted() || !tried.insert(*source.text).second)
                continue;
            Repair repair{*source.text, steps};
            repair.steps.push_back(change.description);
            const std::optional<Version> changed = build(source);
            const auto decision = changed ? trials.run(changed->kernel, changed->launch, goal) : std::nullopt;
            if (!decision)
                continue;
            if (isProof(*decision))
                return repair;
            if (decision->defects.empty() || repair.steps.size() == mostSteps)
                continue;
            const ir::Defect& next = decision->defects.front();
            if (next.property != defect.property || signature(changed->kernel, next) == signature(kernel, defect))
                continue;
            SourceTexts changedSources(source);
            if (std::optional<Repair> whole = mend(changed->kernel, next, changedSources, repair.steps))
                return whole;
        }
        return std::nullopt;
    }

private:
    struct Version {
        ir::Kernel kernel;
        ir::Launch launch;
    };

    /// Tells whether a change has left a defect as it was: its lines and accesses, and whether it spans iterations.
    static std::set<std::tuple<unsigned, int, std::uint64_t>> signature(const ir::Kernel& kernel,
                                                                        const ir::Defect& defect) {
        std::set<std::tuple<unsigned, int, std::uint64_t>> parts;
        for (const ir::Event& event : defect.events)
            parts.emplace(
                event.site == ir::none ? 0 : kernel.sites[event.site].position.line,
                event.access ? static_cast<int>(*event.access) : -1,
                event.iterations.empty() || defect.property != Property::Race ? 0 : event.iterations.back().number);
        return parts;
    }

    /// Nothing if the change does not compile.
    std::optional<Version> build(const frontend::Source& source) {
        try {
            const std::unique_ptr<frontend::Unit> unit = frontend::compile(source);
            const std::size_t index = subject.kernelIndex;
            if (index < unit->kernels().size() && unit->kernels()[index].name == subject.unit.kernels()[index].name) {
                Version version{unit->lower(index)};
                version.launch = unit->resolve(index, version.kernel, subject.spec);
                return version;
            }
        } catch (const InputError&) {
            trials.spend();
        }
        return std::nullopt;
    }

    Trials& trials;
    const Subject& subject;
    PerProperty<bool> goal;
    std::set<std::string> tried;
};

} // namespace

std::optional<report::Advice> findRepair(Trials& trials, SourceTexts& sources, Property property) {
    const Subject& subject = trials.subject;
    const PerProperty<bool> goal = trials.goal(property);
    if (llvm::any_of(trials.original.gaps, [&](const Gap& gap) {
            return goal[gap.property] && (gap.cause == Gap::Cause::NoSize || gap.cause == Gap::Cause::Unmodelled);
        }))
        return std::nullopt;

    trials.allow(trialsForRepair);
    RepairSearch search(trials, goal);
    for (const ir::Defect& defect : trials.original.defects) {
        if (defect.property != property || trials.exhausted())
            continue;
        if (const std::optional<Repair> repair = search.mend(subject.kernel, defect, sources, {}))
            return report::Advice{.text = llvm::join(repair->steps, ", and "),
                                  .outcome = trials.outcome(goal),
                                  .edits = editsBetween(sources.main().file(), {subject.source.path, repair->text})};
    }
    return std::nullopt;
}

} // namespace gridproof::verify
