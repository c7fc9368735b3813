#include "verify/pipeline/plan.h"

#include "support/spelling.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace gridproof::verify {
namespace {

using frontend::LineRange;
using specs::Facts;
using specs::Key;

/// The annotations of each kernel definition, by its file and last line.
using Attachments = std::map<std::pair<std::string, unsigned>, std::vector<specs::Annotation>>;

bool contains(const LineRange& range, const Position& position) {
    return range.file == position.file && range.first <= position.line && position.line <= range.last;
}

/// The kernel that contains the position or else is the next after it.
const LineRange* kernelFor(const frontend::Outline& outline, const Position& position) {
    const LineRange* nearest = nullptr;
    for (const LineRange& kernel : outline.kernels)
        if (kernel.file == position.file && kernel.last >= position.line && (!nearest || kernel.last < nearest->last))
            nearest = &kernel;
    return nearest;
}

bool isSystemHeader(const std::string& file) {
    return file.starts_with("/usr/include/") || file.starts_with("/usr/lib/") || file.starts_with("/usr/local/cuda");
}

/// A header's include guard skips it when it is included again, kernels and all, so such a range does not count.
bool isSkipped(const frontend::Outline& outline, const Position& position) {
    return std::ranges::any_of(outline.skipped, [&](const LineRange& range) {
        return contains(range, position) && std::ranges::none_of(outline.kernels, [&](const LineRange& kernel) {
                   return contains(range, {kernel.file, kernel.first});
               });
    });
}

Attachments attachComments(const Job& job, const frontend::Unit& unit, const frontend::Outline& outline,
                           Sources& sources) {
    std::set<std::string> files{job.file};
    for (const std::string& file : unit.files())
        if (!isSystemHeader(file))
            files.insert(file);
    Attachments attached;
    for (const std::string& file : files) {
        for (const specs::Annotation& annotation : sources.comments(file).annotations) {
            if (isSkipped(outline, annotation.position))
                continue;
            const LineRange* kernel = kernelFor(outline, annotation.position);
            if (kernel == nullptr)
                throw InputError(annotation.position, "no kernel follows or contains this `gridproof:` comment");
            attached[{kernel->file, kernel->last}].push_back(annotation);
        }
    }
    return attached;
}

bool isInstantiation(std::string_view name) { return name.find('<') != std::string_view::npos; }

/// "scan" for "lib::scan<float>".
std::string bareName(const std::string& name) {
    const std::string qualified = specs::kernelFamily(name);
    return qualified.substr(qualified.rfind(':') + 1);
}

bool leavesNothingOpen(const Facts& facts, frontend::Unit& unit, std::size_t kernel) {
    const auto has = [&](Key key) { return specs::find(facts, key) != nullptr ? 1 : 0; };
    const auto isKnown = [&](const std::string& parameter) {
        return std::ranges::any_of(facts,
                                   [&](const specs::Clause& clause) { return mention(clause, parameter).has_value(); });
    };
    return has(Key::Global) + has(Key::Groups) + has(Key::Local) >= 2 &&
           std::ranges::all_of(unit.kernels()[kernel].parameters, isKnown) &&
           (has(Key::SharedBytes) != 0 || unit.lower(kernel).dynamicShared == ir::none);
}

class Planner {
public:
    Planner(const Job& planned, Sources& known, bool sharesFile)
        : job(planned), sources(known), base(baseSource(job, sources)) {
        if (sharesFile && base.kernel && !isInstantiation(base.kernel->text)) {
            frontend::Source whole = base;
            whole.kernel.reset();
            const std::vector<frontend::KernelInfo>& all = sources.unit(whole).kernels();
            if (std::ranges::find(all, base.kernel->text,
                                  [](const auto& kernel) { return specs::kernelFamily(kernel.name); }) != all.end()) {
                only = base.kernel->text;
                base = whole;
            }
        }
    }

    std::vector<PlannedLaunch> run() {
        frontend::Unit& unit = sources.unit(base);
        const frontend::Outline outline = unit.outline();
        Attachments attached = attachComments(job, unit, outline, sources);
        checkPositionalKernels(unit);
        for (std::size_t index = 0; index < unit.kernels().size(); ++index) {
            const frontend::KernelInfo& kernel = unit.kernels()[index];
            if (!only.empty() && specs::kernelFamily(kernel.name) != only)
                continue;
            try {
                const LineRange* range = kernelFor(outline, kernel.position);
                addKernel(unit, index, range ? attached[{range->file, range->last}] : Attachments::mapped_type{});
            } catch (const InputError& error) {
                launches.push_back({.source = base, .kernel = kernel, .label = job.name, .error = error});
            }
        }
        return std::move(launches);
    }

private:
    void checkPositionalKernels(const frontend::Unit& unit) const {
        std::vector<std::string> names;
        for (const frontend::KernelInfo& kernel : unit.kernels())
            names.push_back(kernel.name);
        for (const auto& [kind, kernel, values] : job.positional)
            if (!base.kernel && std::ranges::find(names, kernel.text) == names.end())
                throw InputError(kernel.position,
                                 fmt::format("there is no kernel `{}`{}", kernel.text, didYouMean(kernel.text, names)));
    }

    /// If the job names an instantiation that some of the launches also name, only those are for it.
    std::vector<specs::Case> commentLaunches(const std::vector<specs::Annotation>& annotations) const {
        std::vector<specs::Case> all = specs::launchesOf(annotations), named = all;
        std::erase_if(named, [&](const specs::Case& launch) {
            return selectedKernel(launch.facts) != selectedKernel(job.facts);
        });
        return isInstantiation(selectedKernel(job.facts)) && !named.empty() ? named : all;
    }

    void addKernel(frontend::Unit& unit, std::size_t index, const std::vector<specs::Annotation>& annotations) {
        // The comments' build options lie over those that the file as a whole needs.
        const Facts fileBuild = specs::fileBuildOptions(sources.comments(job.file).annotations);
        Facts jobBuild = job.facts;
        std::erase_if(jobBuild, [](const specs::Clause& clause) { return !isBuildOption(clause.key); });

        for (const specs::Case& launch : commentLaunches(annotations)) {
            const Facts own = overlay(launch.facts, jobBuild);
            for (specs::Case& swept : specs::sweepCases(own)) {
                PlannedLaunch planned{.source = base, .kernel = unit.kernels()[index], .comments = swept.facts};
                planned.label = specs::joinLabels(specs::joinLabels(job.name, launch.label), swept.label);
                if (const specs::BuildOptions build = buildOptions(overlay(fileBuild, swept.facts));
                    !isBaseBuild(build))
                    planned.source.build = build;
                instantiate(planned);
                planned.compiledApart = !compilesAlike(planned.source, base);
                addWithHosts(planned, unit, index);
            }
        }
    }

    bool isBaseBuild(const specs::BuildOptions& build) const {
        specs::BuildOptions reordered = build;
        if (std::ranges::is_permutation(build.defines, base.build.defines))
            reordered.defines = base.build.defines;
        return reordered == base.build;
    }

    /// Applies a comment's `kernel` clause.
    void instantiate(PlannedLaunch& planned) const {
        const specs::Clause* clause = specs::find(planned.comments, Key::Kernel);
        if (clause == nullptr)
            return;
        const specs::Text& name = clause->values[0];
        if (bareName(name.text) != bareName(planned.kernel.name))
            throw InputError(name.position,
                             fmt::format("this comment belongs to `{}`, not to `{}`", planned.kernel.name, name.text));
        if (isInstantiation(name.text) && !isInstantiation(selectedKernel(job.facts))) {
            planned.source.kernel = name;
            planned.kernel.name = name.text;
            planned.kernel.obstacle.clear();
        }
    }

    /// Spares most kernel files the search for their launches.
    bool mayLaunch(const frontend::Unit& unit) const {
        const auto isOwn = [](const std::string& file) { return !isSystemHeader(file); };
        return sources.text().find("<<<") != std::string::npos || std::ranges::count_if(unit.files(), isOwn) > 1;
    }

    void addWithHosts(const PlannedLaunch& planned, frontend::Unit& unit, std::size_t index) {
        const Facts given = overlay(planned.comments, job.facts);
        std::vector<specs::LaunchSpec> hosts;
        if (job.language == Language::Cuda && !job.gpuVerifyDialect && planned.kernel.obstacle.empty() &&
            mayLaunch(unit)) {
            // Host code is read under the launch's own macros, and for its own instantiation.
            frontend::Unit& own = planned.compiledApart ? sources.unit(planned.source) : unit;
            const std::size_t kernel = planned.compiledApart ? indexOf(planned, own) : index;
            if (!leavesNothingOpen(given, own, kernel))
                hosts = own.hostLaunches(kernel);
        }
        if (hosts.empty())
            add(planned, given);
        for (const specs::LaunchSpec& host : hosts) {
            PlannedLaunch derived = planned;
            derived.host = {specs::factsOf(host), host.origin, host.underived};
            if (hosts.size() > 1)
                derived.label = specs::joinLabels(derived.label, fmt::format("launched at line {}", host.origin.line));
            add(derived, overlay(derived.host->facts, given));
        }
    }

    /// Launches that overriding has made the same count once.
    void add(const PlannedLaunch& planned, const Facts& facts) {
        std::string identity =
            fmt::format("{} {}:{} {}", planned.kernel.name, planned.kernel.position.line,
                        planned.kernel.position.column, fmt::join(planned.source.build.defines, " "));
        for (const specs::Clause& clause : facts)
            identity += " " + toString(clause);
        if (seen.insert(identity).second)
            launches.push_back(planned);
    }

    const Job& job;
    Sources& sources;
    frontend::Source base;
    std::string only; ///< The job's kernel, where `base` is not limited to it.
    std::vector<PlannedLaunch> launches;
    std::set<std::string> seen;
};

} // namespace

frontend::Source baseSource(const Job& job, Sources& sources) {
    return sources.source(overlay(specs::fileBuildOptions(sources.comments(job.file).annotations), job.facts));
}

std::vector<PlannedLaunch> plan(const Job& job, Sources& sources, bool sharesFile) {
    return Planner(job, sources, sharesFile).run();
}

std::size_t indexOf(const PlannedLaunch& launch, const frontend::Unit& unit) {
    const std::vector<frontend::KernelInfo>& kernels = unit.kernels();
    // Macros may change where a kernel is defined, and Clang spells an instantiation in its own way.
    const auto likeness = [&](const frontend::KernelInfo& kernel) {
        return (kernel.name == launch.kernel.name ? 2 : 0) + (kernel.position == launch.kernel.position ? 1 : 0);
    };
    const auto best = std::ranges::max_element(kernels, {}, likeness);
    if (likeness(*best) == 0)
        throw InputError(launch.kernel.position,
                         fmt::format("the build options in its comment leave no kernel `{}`", launch.kernel.name));
    return best - kernels.begin();
}

} // namespace gridproof::verify
