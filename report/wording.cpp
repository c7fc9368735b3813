#include "report/wording.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace gridproof::report {

const Words& words(Language language) {
    static constexpr Words openCl{"work-item", "group", "sub-group", "local", "barrier"};
    static constexpr Words cuda{"thread", "block", "warp", "shared", "__syncthreads()"};
    return language == Language::Cuda ? cuda : openCl;
}

const PropertyWords& words(Property property) {
    static constexpr PerProperty<PropertyWords> table{{{
        {"data races", "no two {0}s touch the same bytes, one of them writing, unless something orders them"},
        {"out-of-bounds accesses", "every access stays inside its buffer, array or image"},
        {"barrier divergence", "the {0}s of a {1} always reach the same barriers together"},
        {"failed assertions", "every assertion holds"},
    }}};
    return table[property];
}

std::string guarantee(Property property, Language language) {
    return fmt::format(fmt::runtime(words(property).guarantee), words(language).item, words(language).group);
}

std::string plural(std::uint64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : noun.ends_with("ch") ? "es" : "s");
}

std::string enumerate(const std::vector<std::string>& parts, std::string_view conjunction) {
    if (parts.size() < 2)
        return parts.empty() ? "" : parts.front();
    return fmt::format("{} {} {}", fmt::join(parts.begin(), parts.end() - 1, ", "), conjunction, parts.back());
}

std::string coordinates(const Triple& triple, unsigned dimensions) {
    return dimensions <= 1 ? std::to_string(triple[0])
                           : fmt::format("({})", fmt::join(triple.begin(), triple.begin() + dimensions, ","));
}

std::string describe(const Position& position) {
    if (position.line == 0)
        return position.file;
    return fmt::format(fmt::runtime(position.column == 0 ? "{}:{}" : "{}:{}:{}"), position.file, position.line,
                       position.column);
}

std::string describeLine(const Position& position, std::string_view home) {
    return fmt::format(fmt::runtime(position.file == home ? "line {}" : "line {} of {}"), position.line, position.file);
}

std::string describe(const WorkItem& item, const Launch& launch, Language language) {
    const auto at = [&](const Triple& triple) { return coordinates(triple, launch.dimensions); };
    if (language == Language::Cuda)
        return fmt::format("thread {}, block {}", at(item.local), at(item.group));
    if (item.global == item.local)
        return fmt::format("work-item {}, group {}", at(item.global), at(item.group));
    return fmt::format("work-item {}, group {}, local ID {}", at(item.global), at(item.group), at(item.local));
}

std::string describe(const Launch& launch, Language language) {
    const auto at = [&](const Triple& triple) { return coordinates(triple, launch.dimensions); };
    std::string text = language == Language::Cuda
                           ? fmt::format("grid size {}, block size {}", at(launch.groups()), at(launch.local))
                           : fmt::format("global size {}, local size {}", at(launch.global), at(launch.local));
    if (launch.offset != Triple{})
        text += ", offset " + at(launch.offset);
    if (launch.subGroupSize)
        text += fmt::format(", sub-group size {}", *launch.subGroupSize);
    return launch.arguments.empty() ? text : text + "; " + describe(launch.arguments);
}

std::string describe(const std::vector<NamedValue>& values) {
    std::string text;
    for (const NamedValue& value : values)
        text += fmt::format("{}{} = {}", text.empty() ? "" : ", ", value.name, value.value);
    return text;
}

std::string describe(const std::vector<Iteration>& iterations) {
    std::string text;
    for (const Iteration& loop : llvm::reverse(iterations))
        text += fmt::format("{}iteration {} of the loop at line {}", text.empty() ? "" : ", within ", loop.number,
                            loop.loopLine);
    return text;
}

std::string describe(const std::vector<Call>& callPath, std::string_view home) {
    std::string text;
    for (const Call& call : llvm::reverse(callPath))
        text += fmt::format("{}in `{}`, called at {}", text.empty() ? "" : " ", call.function,
                            describeLine(call.position, home));
    return text;
}

std::string describeAction(const Site& site, std::string_view home) {
    std::string text = site.action;
    if (site.source.position.line != 0)
        text += " at " + describeLine(site.source.position, home);
    return site.iterations.empty() ? text : text + ", in " + describe(site.iterations);
}

std::vector<DiffLine> diff(const Advice& advice) {
    std::vector<DiffLine> lines;
    for (const Edit& edit : advice.edits) {
        const auto kept = std::ranges::find(edit.after, edit.before);
        if (kept == edit.after.end())
            lines.push_back({'-', edit.line, edit.before});
        for (auto text = edit.after.begin(); text != edit.after.end(); ++text)
            lines.push_back(text == kept ? DiffLine{' ', edit.line, *text} : DiffLine{'+', 0, *text});
    }
    if (!advice.facts.empty())
        lines.push_back({'+', 0, "// gridproof: " + advice.facts});
    return lines;
}

std::string_view explain(Status status) {
    constexpr std::array meanings{"ruled out", "found", "undecided", "not checked",
                                  "ruled out once the rest is proved"};
    return meanings[static_cast<std::size_t>(status)];
}

std::string title(const Result& result) {
    const std::string& name = result.kernel.empty() ? result.file : result.kernel;
    return result.launch.empty() ? name : fmt::format("{} [{}]", name, result.launch);
}

std::string summarise(const std::vector<Result>& results) {
    constexpr std::array<std::pair<Verdict, std::string_view>, 4> labels{{{Verdict::Proved, "proved"},
                                                                          {Verdict::Defect, "with defects"},
                                                                          {Verdict::Undecided, "undecided"},
                                                                          {Verdict::Error, "with bad input"}}};
    std::vector<std::string> parts;
    for (const auto& [verdict, label] : labels)
        if (const auto count = std::ranges::count(results, verdict, &Result::verdict); count != 0)
            parts.push_back(fmt::format("{} {}", count, label));
    const auto cached = std::ranges::count(results, true, &Result::cached);
    return fmt::format("{}{}{}{}", plural(results.size(), "launch"), parts.empty() ? "" : ": ", fmt::join(parts, ", "),
                       cached == 0 ? "" : fmt::format(" ({} from the cache)", cached));
}

Position anchor(const Finding& finding, const Result& result) {
    if (!finding.sites.empty() && finding.sites.front().source.position.line != 0)
        return finding.sites.front().source.position;
    return result.position.file.empty() ? Position{result.file} : result.position;
}

std::vector<const Finding*> distinctFindings(const Result& result) {
    std::vector<const Finding*> distinct;
    for (const Finding& finding : result.findings) {
        const auto repeats = [&](const Finding* earlier) {
            return !earlier->confirmed && earlier->message == finding.message &&
                   earlier->suppressed == finding.suppressed && earlier->positions() == finding.positions();
        };
        if (finding.confirmed || std::ranges::none_of(distinct, repeats))
            distinct.push_back(&finding);
    }
    return distinct;
}

std::vector<Property> reportedProperties(const Result& result) {
    std::vector<Property> properties(allProperties.begin(), allProperties.end());
    if (result.properties[Property::Assertion] == Status::Skipped)
        std::erase(properties, Property::Assertion);
    return properties;
}

} // namespace gridproof::report
