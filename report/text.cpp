// The report for a terminal, shaped like a compiler's diagnostics so that editors can jump to its positions.
#include "report/formats.h"
#include "report/source_file.h"
#include "report/wording.h"

#include <fmt/format.h>
#include <llvm/Support/Unicode.h>

#include <algorithm>

namespace gridproof::report {
namespace {

/// Parameters of ANSI's "select graphic rendition".
using Style = std::string_view;
constexpr Style bold = "1", red = "1;31", green = "1;32", yellow = "1;33", blue = "1;34", cyan = "1;36";
constexpr Style removed = "31", added = "32";
constexpr std::array verdictStyles{green, red, yellow, red};

constexpr std::size_t tabWidth = 4;
constexpr std::size_t proseWidth = 110;
/// Bytes shown on each side of the mark, so that generated code does not flood the terminal.
constexpr std::size_t excerptReach = 120;

std::size_t displayWidth(std::string_view text) {
    const int width = llvm::sys::unicode::columnWidthUTF8(text);
    return width < 0 ? countCharacters(text) : width;
}

std::string expandTabs(std::string_view text) {
    std::string expanded;
    for (const char c : text)
        expanded.append(c == '\t' ? tabWidth - displayWidth(expanded) % tabWidth : 1, c == '\t' ? ' ' : c);
    return expanded;
}

Excerpt cropped(Excerpt excerpt) {
    const auto boundary = [&](std::size_t at) {
        while (at < excerpt.line.size() && (excerpt.line[at] & 0xc0) == 0x80)
            ++at;
        return at;
    };
    excerpt.end = std::min<std::size_t>(excerpt.end, boundary(excerpt.begin + excerptReach));
    if (const std::size_t cut = boundary(excerpt.end + excerptReach); cut < excerpt.line.size())
        excerpt.line.replace(cut, std::string::npos, "...");
    if (excerpt.begin > 2 * excerptReach) {
        const std::size_t cut = boundary(excerpt.begin - excerptReach);
        excerpt.line.replace(0, cut, "...");
        excerpt.begin -= cut - 3;
        excerpt.end -= cut - 3;
    }
    return excerpt;
}

class Printer {
public:
    Printer(const Result& result, bool colour) : result(result), colour(colour) {}

    std::string print() && {
        if (result.error) {
            heading(result.error->source.position, "error", red, result.error->message);
            excerpts({result.error->source}, red);
            if (!result.kernel.empty())
                remark("note", cyan, fmt::format("so `{}` was not checked", title(result)));
        } else {
            for (const Finding* one : distinctFindings(result))
                finding(*one);
            verdict();
        }
        for (const std::string& note : result.notes)
            remark("note", cyan, note);
        return std::move(out);
    }

private:
    std::string paint(Style style, std::string_view text) const {
        return colour ? fmt::format("\033[{}m{}\033[0m", style, printable(text)) : printable(text);
    }

    void heading(const Position& position, std::string_view label, Style style, std::string_view message) {
        const std::string place = position.file.empty() ? "gridproof" : describe(position);
        out += fmt::format("{} {} {}\n", paint(bold, place + ':'), paint(style, std::string(label) + ':'),
                           paint(bold, message));
    }

    void remark(std::string_view label, Style style, std::string_view text) {
        out += fmt::format("  {} {}\n", paint(style, std::string(label) + ':'), printable(text));
    }

    /// In source order, each line once, with all its marks.
    void excerpts(std::vector<Excerpt> all, Style style) {
        std::erase_if(all, [](const Excerpt& excerpt) { return excerpt.line.empty(); });
        if (all.empty())
            return;
        std::string file = all.front().position.file;
        std::ranges::sort(all, {}, &Excerpt::position);
        std::ranges::transform(all, all.begin(), cropped);
        std::string marks;
        for (auto excerpt = all.begin(); excerpt != all.end(); ++excerpt) {
            const std::string_view line = excerpt->line;
            const std::size_t from = displayWidth(expandTabs(line.substr(0, excerpt->begin)));
            const std::size_t to = std::max(from + 1, displayWidth(expandTabs(line.substr(0, excerpt->end))));
            marks.resize(std::max(marks.size(), to), ' ');
            marks.replace(from, to - from, '^' + std::string(to - from - 1, '~'));
            const auto next = excerpt + 1;
            if (next != all.end() && next->position.line == excerpt->position.line && next->line == line)
                continue;
            if (std::exchange(file, excerpt->position.file) != excerpt->position.file)
                out += fmt::format("  in {}:\n", printable(file));
            out += fmt::format("{} {}\n{} {}\n", paint(blue, fmt::format("{:5} |", excerpt->position.line)),
                               expandTabs(line), paint(blue, "      |"), paint(style, std::exchange(marks, "")));
        }
    }

    void workItems(const Finding& finding, std::string_view home) {
        std::vector<std::string> names;
        std::size_t width = 0;
        for (const Site& site : finding.sites) {
            names.push_back(site.workItem ? describe(*site.workItem, *finding.launch, result.language) : "");
            width = std::max(width, names.back().size());
        }
        for (std::size_t index = 0; index < names.size(); ++index) {
            const Site& site = finding.sites[index];
            if (finding.confirmed)
                out += printable(fmt::format("  {:{}}  {}\n", names[index], width, describeAction(site, home)));
            if (!site.callPath.empty())
                out += printable(
                    fmt::format("  {:{}}{}\n", "", finding.confirmed ? width + 2 : 0, describe(site.callPath, home)));
        }
    }

    void advice(const Advice& advice) {
        remark("help", green, advice.text);
        for (const auto& [sign, line, text] : diff(advice)) {
            const std::string row = fmt::format("{:>5} {} {}", line == 0 ? "" : std::to_string(line),
                                                sign == ' ' ? '|' : sign, expandTabs(text));
            out += (sign == ' ' ? row : paint(sign == '+' ? added : removed, row)) + '\n';
        }
        out += fmt::format("        verified: {}\n", printable(advice.outcome));
    }

    void finding(const Finding& finding) {
        const Position position = anchor(finding, result);
        if (finding.suppressed) {
            heading(position, "suppressed", blue, fmt::format("{} ({})", finding.message, *finding.suppressed));
            return;
        }
        const Style style = finding.confirmed ? red : yellow;
        heading(position, finding.confirmed ? "error" : "undecided", style,
                finding.confirmed ? fmt::format("{} [{}]", finding.message, finding.pattern) : finding.message);
        std::vector<Excerpt> sources;
        sources.reserve(finding.sites.size());
        for (const Site& site : finding.sites)
            sources.push_back(site.source);
        excerpts(std::move(sources), style);
        workItems(finding, position.file);
        if (finding.confirmed && finding.launch) {
            remark("launch", bold, describe(*finding.launch, result.language));
            if (!finding.launch->contents.empty())
                remark("input", bold, describe(finding.launch->contents));
        }
        for (const std::string& note : finding.notes)
            remark("note", cyan, note);
        if (finding.advice.empty() && !finding.wanted.empty())
            remark("help", green, finding.wanted);
        for (const Advice& one : finding.advice)
            advice(one);
        out += '\n';
    }

    std::string verdictSentence() const {
        std::vector<std::string> absent;
        for (const Property property : allProperties)
            if (result.properties[property] == Status::Proved)
                absent.emplace_back(words(property).defects);
        const auto defects = std::ranges::count(result.findings, true, &Finding::confirmed);
        if (result.verdict == Verdict::Proved)
            return "is free of " + enumerate(absent);
        if (defects == 0)
            return "is neither proved nor shown to be wrong";
        const auto suppressed = std::ranges::count_if(
            result.findings, [](const Finding& finding) { return finding.confirmed && finding.suppressed; });
        return fmt::format("has {}{}", plural(defects, "defect"),
                           suppressed != 0 ? fmt::format(", {} of them suppressed", suppressed)
                           : defects == 1  ? ", which gridproof has seen happen in the run above"
                                           : ", which gridproof has seen happen in the runs above");
    }

    void verdict() {
        heading(anchor({}, result), name(result.verdict), verdictStyles[static_cast<std::size_t>(result.verdict)],
                fmt::format("`{}` {}", title(result), verdictSentence()));
        bool anyProof = false;
        for (const Property property : reportedProperties(result)) {
            const Status status = result.properties[property];
            anyProof |= status == Status::Proved;
            out += fmt::format("  {:24}{}{}\n", std::string(words(property).defects) + ':', explain(status),
                               status == Status::Proved ? ": " + guarantee(property, result.language) : "");
        }
        if (!anyProof)
            return;
        out += fmt::format("  The proof covers all buffer contents, schedules and arguments{}\n",
                           result.assumptions.empty() ? "." : ", assuming that:");
        for (const std::string& assumption : result.assumptions)
            out += fmt::format("    - {}\n", printable(assumption));
    }

    const Result& result;
    bool colour;
    std::string out;
};

std::string wrapped(std::string_view prose) {
    std::string text(prose);
    for (std::size_t start = 0; text.size() - start > proseWidth;) {
        start = text.rfind(' ', start + proseWidth);
        text[start] = '\n';
    }
    return text + '\n';
}

} // namespace

std::string renderResult(const Result& result, bool colour) { return Printer(result, colour).print(); }

std::string renderText(const std::vector<Result>& results, const RenderOptions& options) {
    std::string out;
    for (const Result& result : results)
        out += (out.empty() ? "" : "\n") + renderResult(result, options.colour);
    if (!results.empty() && std::ranges::all_of(results, [](const Result& r) { return r.verdict == Verdict::Proved; }))
        out += '\n' + wrapped(limitsOfProof);
    if (options.programStatus)
        out += fmt::format("\nprogram: {}\n", printable(*options.programStatus));
    if (results.size() != 1)
        out += '\n' + summarise(results) + '\n';
    return out;
}

} // namespace gridproof::report
