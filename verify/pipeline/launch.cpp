#include "verify/pipeline/launch.h"

#include "specs/text.h"
#include "support/spelling.h"
#include "support/stopwatch.h"
#include "verify/explain.h"
#include "verify/pipeline/positional.h"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <sys/resource.h>

namespace gridproof::verify {
namespace {

using Clock = std::chrono::steady_clock;
using specs::Facts;
using specs::Key;

/// How long past its time-out a launch may run before it is killed, so that it can still say where it got stuck.
constexpr double graceSeconds = 1;

/// One way in which the buffers may overlap.
struct Layout {
    std::string label;
    specs::LaunchSpec spec;
    ir::Launch launch;
};

int severity(Status status) {
    constexpr std::array order{Status::Skipped, Status::Proved, Status::Conditional, Status::Undecided, Status::Defect};
    return static_cast<int>(std::ranges::find(order, status) - order.begin());
}

Status worse(Status first, Status second) { return severity(second) > severity(first) ? second : first; }

Status worst(const Decision& decision) {
    Status result = Status::Skipped;
    for (const Status status : decision.status.values)
        result = worse(result, status);
    return result;
}

/// The frontend would take a misspelt side of an alias for a buffer that the kernel does not receive.
void checkAliasNames(const Facts& facts, const std::vector<std::string>& parameters) {
    for (const auto& [key, values] : facts) {
        if (key != Key::Alias && key != Key::MayAlias)
            continue;
        for (const specs::Text& side : values) {
            const std::string name(specs::leadingIdentifier(side.text));
            if (std::ranges::find(parameters, name) == parameters.end())
                throw UnknownName(side.position,
                                  fmt::format("the kernel has no argument `{}`{}", name, didYouMean(name, parameters)),
                                  name);
        }
    }
}

class Verifier {
public:
    Verifier(const LaunchTask& launch, Sources& known, const RunOptions& run, const Channel& parent)
        : task(launch), planned(task.planned), sources(known), options(run), channel(parent), outcome(task.outcome),
          checks(checkOptions(overlay(planned.comments, task.job.facts), options.checks)) {}

    Outcome run() {
        try {
            outcome.result = verify();
        } catch (const InputError& error) {
            outcome.reject(error);
        }
        return outcome;
    }

private:
    report::Result verify() {
        if (planned.error)
            throw InputError(*planned.error);
        channel.allow(compileSeconds(checks));
        unit = &sources.unit(planned.source);
        index = indexOf(planned, *unit);
        if (planned.compiledApart)
            outcome.files = unit->files();
        const frontend::KernelInfo& info = unit->kernels()[index];
        if (!info.obstacle.empty()) {
            outcome.stage = Outcome::Stage::Lasting;
            return completed(report::undecidedResult(task.job.file, info.name, checks, info.position, info.obstacle));
        }
        lower();

        if (planned.host)
            hostFacts = planned.host->facts;
        for (;;) {
            try {
                return decideAndExplain(resolve());
            } catch (const InputError& error) {
                if (hostFacts.empty())
                    throw;
                yieldHostFacts(error);
            }
        }
    }

    /// The user's facts win: first over the host's values, and then over all that it gives.
    void yieldHostFacts(const InputError& conflict) {
        const auto isValue = [](const specs::Clause& clause) {
            return clause.key == Key::Arg || clause.key == Key::Requires;
        };
        if (std::erase_if(hostFacts, isValue) == 0)
            hostFacts.clear();
        outcome.skips.clear();
        notes = {fmt::format("the {} from the launch at {} were set aside: {}",
                             hostFacts.empty() ? "facts" : "argument values", where(planned.host->origin),
                             conflict.what())};
    }

    void lower() {
        const Stopwatch stopwatch(lowerSeconds);
        kernel = unit->lower(index);
        if (options.dumps.ssa)
            std::cerr << ir::toString(kernel);
    }

    Facts currentFacts() const {
        Facts given;
        for (std::size_t clause = 0; clause < task.job.facts.size(); ++clause)
            if (std::ranges::find(outcome.skips, clause, &Skip::clause) == outcome.skips.end())
                given.push_back(task.job.facts[clause]);
        given = overlay(overlay(planned.comments, positionalFacts(task.job.positional, kernel)), given);
        return overlay(hostFacts, given);
    }

    /// False if none of the job's facts is left that uses the name.
    bool skipFactsWith(const UnknownName& unknown) {
        const std::size_t before = outcome.skips.size();
        for (std::size_t clause = 0; clause < task.job.facts.size(); ++clause)
            if (mention(task.job.facts[clause], unknown.name) &&
                std::ranges::find(outcome.skips, clause, &Skip::clause) == outcome.skips.end())
                outcome.skips.push_back({clause, unknown.name, unknown.what()});
        return outcome.skips.size() > before;
    }

    std::vector<Layout> resolve() {
        const Stopwatch stopwatch(resolveSeconds);
        for (;;) {
            facts = currentFacts();
            try {
                checkAliasNames(facts, unit->kernels()[index].parameters);
                std::vector<Layout> layouts;
                for (const specs::Case& aliasing : specs::aliasCases(facts)) {
                    const specs::LaunchSpec spec = launchSpec(aliasing.facts);
                    layouts.push_back({aliasing.label, spec, unit->resolve(index, kernel, spec)});
                }
                return layouts;
            } catch (const UnknownName& unknown) {
                if (task.isOnlyLaunch || !skipFactsWith(unknown))
                    throw;
            }
        }
    }

    /// The result is that of the worst layout, and each property is as bad as in any.
    report::Result decideAndExplain(const std::vector<Layout>& layouts) {
        if (options.dumps.spec)
            dumpFacts();
        channel.allow(checks.timeoutSeconds + graceSeconds);
        const Clock::time_point deadline = Clock::now() + std::chrono::duration_cast<Clock::duration>(
                                                              std::chrono::duration<double>(checks.timeoutSeconds));
        const DecideOptions dumps{.summaries = options.dumps.summaries ? &std::cerr : nullptr,
                                  .queries = options.dumps.queries ? &std::cerr : nullptr};
        std::vector<Decision> decisions;
        for (const Layout& layout : layouts) {
            CheckOptions remaining = checks;
            if (!decisions.empty())
                remaining.timeoutSeconds = std::chrono::duration<double>(deadline - Clock::now()).count();
            decisions.push_back(decide(kernel, layout.launch, remaining, dumps));
        }

        const auto shown =
            std::ranges::max_element(decisions, {}, [](const Decision& d) { return severity(worst(d)); });
        const Layout& layout = layouts[shown - decisions.begin()];
        Decision decision = *shown;
        bool lasting = Clock::now() < deadline;
        for (const Decision& other : decisions) {
            for (const Property property : allProperties)
                decision.status[property] = worse(decision.status[property], other.status[property]);
            lasting =
                lasting && std::ranges::find(other.gaps, Gap::Cause::SolverLimit, &Gap::cause) == other.gaps.end();
        }
        describeAliasing(decision, layout);
        describeHost();
        describeSkips();

        const auto sendProvisional = [&](const report::Result& result) {
            Outcome provisional = outcome;
            provisional.result = completed(result);
            provisional.stage = Outcome::Stage::Provisional;
            channel.send(encode(provisional));
        };
        // Advice is verified for one layout, which says nothing of the others.
        const Extras extras{options.advice && layouts.size() == 1, options.reproducers, sendProvisional};
        report::Result result = explain({planned.source, *unit, index, layout.spec, kernel, layout.launch, checks},
                                        decision, extras, deadline);
        outcome.stage = lasting ? Outcome::Stage::Lasting : Outcome::Stage::Final;
        return completed(std::move(result));
    }

    void describeAliasing(Decision& decision, const Layout& shown) {
        for (const auto& [key, values] : facts)
            if (key == Key::MayAlias)
                decision.assumptions.push_back(
                    fmt::format("`{}` and `{}` are one buffer or are disjoint: both cases were checked", values[0].text,
                                values[1].text));
        if (!shown.label.empty())
            notes.push_back("this is the case where " + shown.label);
    }

    /// That a size for `out` skips a kernel with no `out` goes without saying.
    void describeSkips() {
        for (const Skip& skip : outcome.skips) {
            const specs::Clause& clause = task.job.facts[skip.clause];
            const specs::Shape shape = term(clause.key).shape;
            const bool hasSubject = shape == specs::Shape::Named || shape == specs::Shape::Each;
            if (!hasSubject || specs::leadingIdentifier(clause.values[0].text) != skip.name)
                notes.push_back(fmt::format("{} does not apply: this kernel has no `{}`", toString(clause), skip.name));
        }
    }

    void describeHost() {
        if (hostFacts.empty())
            return;
        notes.push_back(fmt::format("launched at {}", where(planned.host->origin)));
        for (const specs::Clause& derived : hostFacts) {
            const bool holds = std::ranges::any_of(facts, [&](const specs::Clause& clause) {
                return toString(clause) == toString(derived) && clause.values[0].position == derived.values[0].position;
            });
            const Position& position = derived.values.back().position;
            if (holds)
                notes.push_back(fmt::format("from {}: {}", where(position.line != 0 ? position : planned.host->origin),
                                            toString(derived)));
        }
        for (const specs::Text& unknown : planned.host->underived)
            notes.push_back(fmt::format("not derived from {}: {}", where(unknown.position), unknown.text));
    }

    static std::string where(const Position& position) { return fmt::format("{}:{}", position.file, position.line); }

    void dumpFacts() const {
        std::cerr << specs::joinLabels(planned.kernel.name, planned.label) << ":\n";
        for (const specs::Clause& clause : facts) {
            const Position origin = clause.values.empty() ? Position{} : clause.values[0].position;
            std::cerr << fmt::format("  {:<48} {}\n", toString(clause), origin.line != 0 ? where(origin) : origin.file);
        }
    }

    report::Result completed(report::Result result) {
        result.launch = planned.label;
        result.language = task.job.language;
        result.notes.insert(result.notes.end(), notes.begin(), notes.end());
        for (report::Finding& finding : result.findings)
            finding.suppressed = suppression(finding);
        result.seconds.compile = sources.seconds();
        result.seconds.lower = lowerSeconds;
        result.seconds.resolve = resolveSeconds;
        rusage usage{};
        getrusage(RUSAGE_SELF, &usage);
        result.peakBytes = static_cast<std::uint64_t>(usage.ru_maxrss) << 10;
        return result;
    }

    /// A `suppress` covers a finding with a site or a call on its line. On a kernel's first lines, it covers them all.
    std::optional<std::string> suppression(const report::Finding& finding) {
        const frontend::KernelInfo& info = unit->kernels()[index];
        std::vector<Position> covered = finding.positions();
        for (const report::Site& site : finding.sites)
            for (const report::Call& call : site.callPath)
                covered.push_back(call.position);
        for (unsigned line = info.firstLine; line <= info.position.line; ++line)
            covered.push_back({info.position.file, line});
        for (const Position& position : covered)
            for (const specs::Suppression& candidate : sources.comments(position.file).suppressions)
                if (candidate.line == position.line && candidate.property == finding.kind)
                    return candidate.reason;
        return std::nullopt;
    }

    const LaunchTask& task;
    const PlannedLaunch& planned;
    Sources& sources;
    const RunOptions& options;
    const Channel& channel;
    Outcome outcome;
    CheckOptions checks;

    frontend::Unit* unit = nullptr;
    std::size_t index = 0;
    ir::Kernel kernel;
    Facts hostFacts;
    Facts facts; ///< All layers, as last resolved.
    std::vector<std::string> notes;
    double lowerSeconds = 0, resolveSeconds = 0;
};

} // namespace

double compileSeconds(const CheckOptions& checks) { return std::max(checks.timeoutSeconds, 10.0); }

Outcome verifyLaunch(const LaunchTask& task, Sources& sources, const RunOptions& options, const Channel& channel) {
    return Verifier(task, sources, options, channel).run();
}

} // namespace gridproof::verify
