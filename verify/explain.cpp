#include "verify/explain.h"

#include "verify/advice.h"
#include "verify/explain/findings.h"
#include "verify/explain/replica.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

#include <set>

namespace gridproof::verify {
namespace {

/// What the spec says of buffers, which is no fact of the launch and so is not among the decision's assumptions.
void addBufferAssumptions(const specs::LaunchSpec& spec, std::vector<std::string>& assumptions) {
    const auto has = [&](const std::string& owner, const specs::Text& size, std::string_view unit) {
        assumptions.push_back(fmt::format("{} has {} {}{}", owner, size.text, unit, size.text == "1" ? "" : "s"));
    };
    for (const specs::BufferSize& buffer : spec.buffers)
        has('`' + buffer.name.text + '`', buffer.size, buffer.inBytes ? "byte" : "element");
    if (spec.sharedBytes)
        has("dynamic shared memory", *spec.sharedBytes, "byte");
    for (const specs::Text& buffer : spec.distinct)
        assumptions.push_back(fmt::format("no two elements of `{}` are equal at launch", buffer.text));
}

/// Goes by the tokens of the lines and not by their numbers, nor by the witness. Findings that agree in all of that
/// are told apart by their order.
void addFingerprints(report::Result& result, SourceTexts& sources) {
    std::map<std::string, unsigned> uses;
    for (report::Finding& finding : result.findings) {
        std::set<std::string> lines;
        for (const report::Site& site : finding.sites) {
            const Syntax& syntax = sources[site.source.position.file];
            if (const std::optional<TokenRange> line = syntax.tokensOfLine(site.source.position.line))
                lines.insert(syntax.spelling(*line));
        }
        const std::string key = fmt::format("{}\n{}\n{}\n{}\n{}\n{}", llvm::sys::path::filename(result.file).str(),
                                            result.kernel, name(finding.kind), finding.confirmed,
                                            finding.object ? finding.object->name : "", fmt::join(lines, "\n"));
        finding.fingerprint = report::digest(fmt::format("{}\n{}", key, uses[key]++));
    }
}

} // namespace

report::Verdict verdictOf(const Decision& decision) {
    if (!decision.defects.empty())
        return report::Verdict::Defect;
    const auto isSettled = [](Status status) { return status == Status::Proved || status == Status::Skipped; };
    return llvm::all_of(decision.status.values, isSettled) ? report::Verdict::Proved : report::Verdict::Undecided;
}

report::Result explain(const Subject& subject, const Decision& decision, const Extras& extras,
                       std::chrono::steady_clock::time_point deadline) {
    const frontend::KernelInfo& info = subject.unit.kernels()[subject.kernelIndex];
    report::Result result{.file = subject.source.path,
                          .kernel = info.name,
                          .language = subject.kernel.language,
                          .verdict = verdictOf(decision),
                          .properties = decision.status,
                          .assumptions = decision.assumptions,
                          .position = info.position,
                          .seconds = {decision.encodeSeconds, decision.solveSeconds, decision.replaySeconds}};
    addBufferAssumptions(subject.spec, result.assumptions);
    SourceTexts sources(subject.source);
    for (const ir::Defect& defect : decision.defects) {
        report::Finding& finding = result.findings.emplace_back(describeDefect(subject, defect, sources));
        if (extras.reproducers)
            finding.reproducer = report::makeReproducer(replicaOf(subject, defect, sources), finding);
    }
    for (const Gap& gap : decision.gaps)
        result.findings.push_back(describeGap(subject, gap, sources));
    addFingerprints(result, sources);

    if (extras.advice && !result.findings.empty()) {
        if (extras.beforeAdvice)
            extras.beforeAdvice(result);
        const auto start = std::chrono::steady_clock::now();
        addAdvice(subject, decision, sources, result, deadline);
        result.seconds.advice = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }
    return result;
}

} // namespace gridproof::verify
