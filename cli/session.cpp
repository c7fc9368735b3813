#include "cli/session.h"

#include "cli/baseline.h"
#include "support/files.h"

#include <fmt/format.h>

#include <algorithm>
#include <unistd.h>

namespace gridproof::cli {
namespace {

using report::Result;
using report::Verdict;

bool isTerminal(int descriptor) {
    const char* kind = std::getenv("TERM");
    return isatty(descriptor) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

bool wantsColour(int descriptor) {
    const char* refusal = std::getenv("NO_COLOR");
    return (refusal == nullptr || *refusal == '\0') && isTerminal(descriptor);
}

/// The cursor returns to the start of the line, so that whatever comes next overwrites it.
void showProgress(std::size_t done, std::size_t total) {
    if (total > 1)
        writeAll(STDERR_FILENO, fmt::format("\x1b[Kverified {} of {} launches\r", done, total));
}

bool isError(const Result& result) { return result.verdict == Verdict::Error; }

ExitCode exitCode(const Result& result) {
    if (isError(result))
        return ExitBadInput;
    if (result.findings.empty())
        return result.verdict == Verdict::Proved   ? ExitProved
               : result.verdict == Verdict::Defect ? ExitDefect
                                                   : ExitUndecided;
    ExitCode code = ExitProved;
    for (const report::Finding& finding : result.findings)
        if (!finding.suppressed && code != ExitDefect)
            code = finding.confirmed ? ExitDefect : ExitUndecided;
    return code;
}

void print(int descriptor, const std::string& text) {
    if (!writeAll(descriptor, text))
        throw InputError({}, "cannot write the report to standard output");
}

} // namespace

std::vector<Result> verifyJobs(std::vector<verify::Job> jobs, const Options& options) {
    for (verify::Job& job : jobs)
        job.facts = overlay(job.facts, options.facts);
    verify::RunOptions run = options.run;
    if (isTerminal(STDERR_FILENO) && !run.dumps.any())
        run.progress = showProgress;
    std::vector<Result> results = verify::runJobs(jobs, run);
    if (run.progress)
        writeAll(STDERR_FILENO, "\x1b[K");
    return results;
}

int complain(const InputError& error) {
    const auto& [file, line, column] = error.position;
    const std::string place = line == 0 ? "gridproof" : fmt::format("{}:{}:{}", file, line, column);
    const std::string subject = line == 0 && !file.empty() ? file + ": " : "";
    writeAll(STDERR_FILENO, fmt::format("{}: error: {}{}\n", place, subject, error.what()));
    return ExitBadInput;
}

int publish(std::vector<Result> results, const Options& options, report::RenderOptions rendering) {
    std::vector<Result> errors;
    std::ranges::copy_if(results, std::back_inserter(errors), isError);
    // A run with bad input would drop the accepted findings of whatever it could not verify.
    if (!options.newBaseline.empty() && errors.empty()) {
        writeBaseline(results, options.newBaseline);
        applyBaseline(results, options.newBaseline);
    } else if (!options.baseline.empty()) {
        applyBaseline(results, options.baseline);
    }
    if (!options.reproducerFolder.empty())
        report::writeReproducers(results, options.reproducerFolder);

    rendering.timings = options.stats;
    bool errorsShown = errors.empty();
    for (const auto& [format, file] : options.outputs) {
        const bool isConsoleText = file.empty() && format == report::Format::Text;
        if (isConsoleText && !errors.empty() && errors.size() == results.size())
            continue;
        errorsShown = errorsShown || isConsoleText;
        rendering.colour = options.colour.value_or(file.empty() && wantsColour(STDOUT_FILENO));
        const std::string text = report::render(results, format, rendering);
        if (file.empty())
            print(STDOUT_FILENO, text);
        else
            writeFile(file, text);
    }
    if (!errorsShown) {
        rendering.colour = options.colour.value_or(wantsColour(STDERR_FILENO));
        writeAll(STDERR_FILENO, report::render(errors, report::Format::Text, rendering));
    }

    for (const ExitCode code : {ExitBadInput, ExitDefect, ExitUndecided})
        if (std::ranges::find(results, code, exitCode) != results.end())
            return code;
    return ExitProved;
}

} // namespace gridproof::cli
