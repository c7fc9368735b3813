// One HTML file with no script and nothing to fetch. This file lays the pictures out; templates/page.html draws them,
// and Mustache escapes every piece of text on the way.
#include "report/formats.h"
#include "report/template_data.h"
#include "report/wording.h"
#include "support/integer.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace gridproof::report {
namespace {

constexpr const char* pageTemplate =
#include "templates/page.html.inc"
    ;

/// The letters, and the style classes, of the first and the second site.
constexpr std::array letters{"A", "B"};

/// Prose, in which backquotes enclose code.
Data prose(std::string_view text) {
    Data pieces(Data::type::list);
    for (bool isCode = false; !text.empty(); isCode = !isCode) {
        const std::size_t end = std::min(text.find('`'), text.size());
        Data piece = record({{"piece", text.substr(0, end)}});
        piece.set("isCode", isCode);
        pieces.push_back(piece);
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    return {"prose", pieces};
}

/// The letters of the sites for which `holds` is true: "", "A", "B" or "AB".
template <typename Predicate>
std::string marks(const std::vector<Site>& sites, const Predicate& holds) {
    std::string text;
    for (std::size_t index = 0; index < std::min(sites.size(), letters.size()); ++index)
        if (holds(sites[index]))
            text += letters[index];
    return text;
}

Data sourceLine(const std::string& file, unsigned number, const std::string& text, const std::vector<Site>& sites) {
    const auto isHere = [&](const Site& site) {
        return site.source.position.line == number && site.source.position.file == file;
    };
    std::set<std::size_t> cuts{text.size()};
    for (const Site& site : sites)
        if (isHere(site) && site.source.line == text)
            cuts.insert({site.source.begin, site.source.end});
    Data line = record({{"number", std::to_string(number)}, {"lineMarks", marks(sites, isHere)}});
    std::size_t from = 0;
    line.set("spans", listOf(cuts, [&](std::size_t to) {
                 const auto covers = [&](const Site& site) {
                     return isHere(site) && site.source.begin <= from && from < site.source.end;
                 };
                 Data span = record({{"code", text.substr(from, to - from)}, {"marks", marks(sites, covers)}});
                 from = to;
                 return span;
             }));
    return line;
}

Data listing(const Listing& listing, const std::vector<Site>& sites) {
    Data data = record({{"listingFile", listing.file}});
    unsigned number = listing.firstLine;
    data.set("lines", listOf(listing.lines,
                             [&](const std::string& text) { return sourceLine(listing.file, number++, text, sites); }));
    return data;
}

/// The places shown along an axis that may be far too long to draw. Nothing stands for a run that is left out.
using Axis = std::vector<std::optional<Integer>>;

/// Both ends, and everything within `reach` of a place of interest.
Axis axis(Integer first, Integer last, const std::vector<Integer>& interesting, int reach) {
    std::set<Integer> shown{first, last};
    for (const Integer place : interesting)
        for (Integer near = std::max(first, place - reach); near <= std::min(last, place + reach); ++near)
            shown.insert(near);
    Axis places;
    Integer previous = first - 1;
    for (const Integer place : shown) {
        if (place - previous > 1)
            places.push_back(place - previous == 2 ? std::optional(place - 1) : std::nullopt);
        places.emplace_back(previous = place);
    }
    return places;
}

/// A grid of groups or of the work-items of a group, with the third dimension folded into the rows.
Data grid(const std::string& caption, const Triple& size, const std::vector<Site>& sites, Triple WorkItem::* id) {
    const auto rowOf = [&](const Triple& at) { return Integer{at[2]} * size[1] + at[1]; };
    std::vector<Integer> xs, ys;
    for (const Site& site : sites) {
        xs.push_back((*site.workItem.*id)[0]);
        ys.push_back(rowOf(*site.workItem.*id));
    }
    const Integer rowCount = Integer{size[1]} * size[2];
    const Axis columns = axis(0, Integer{size[0]} - 1, xs, 2);
    const auto label = [](const std::optional<Integer>& place) { return place ? toString(*place) : "…"; };

    Data data = record({{"caption", caption}});
    data.set("columns", listOf(columns, [&](const auto& x) { return record({{"label", label(x)}}); }));
    data.set("rows", listOf(axis(0, rowCount - 1, ys, 1), [&](const std::optional<Integer>& y) {
                 const bool isDeep = y && size[2] > 1;
                 Data row = record({{"label", rowCount == 1 ? ""
                                              : isDeep      ? toString(*y % size[1]) + "," + toString(*y / size[1])
                                                            : label(y)}});
                 row.set("cells", listOf(columns, [&](const std::optional<Integer>& x) {
                             const std::string here = marks(sites, [&](const Site& site) {
                                 return x == (*site.workItem.*id)[0] && y == rowOf(*site.workItem.*id);
                             });
                             return record({{"marks", here}, {"shade", x && y ? "cell" : "gap"}});
                         }));
                 return row;
             }));
    return data;
}

Data grids(const Finding& finding, Language language) {
    const Launch& launch = *finding.launch;
    const Words& word = words(language);
    const auto size = [&](const Triple& triple) { return coordinates(triple, launch.dimensions); };
    Data both(Data::type::list);
    both.push_back(grid(fmt::format("Which {}, of {}", word.group, size(launch.groups())), launch.groups(),
                        finding.sites, &WorkItem::group));
    both.push_back(grid(fmt::format("Which {} of its {}, of {}", word.item, word.group, size(launch.local)),
                        launch.local, finding.sites, &WorkItem::local));
    return both;
}

/// The elements of the object around the accesses. Those outside it are hatched.
Data memory(const Finding& finding) {
    const Object& object = *finding.object;
    const Integer unit = std::max<std::uint64_t>(object.elementBytes, 1);
    const auto firstOf = [&](const Site& site) { return floorDivide(site.byteOffset, unit); };
    const auto lastOf = [&](const Site& site) { return floorDivide(Integer{site.byteOffset} + site.bytes - 1, unit); };
    const std::optional<Integer> count = object.bytes ? std::optional(*object.bytes / unit) : std::nullopt;

    std::vector<Integer> interesting{floorDivide(*finding.byteOffset, unit)};
    std::vector<std::string> ranges;
    for (const Site& site : finding.sites) {
        interesting.insert(interesting.end(), {firstOf(site), lastOf(site)});
        ranges.push_back(fmt::format("{} touches {} from byte {}", letters[ranges.size()], plural(site.bytes, "byte"),
                                     site.byteOffset));
    }
    const auto [lowest, highest] = std::ranges::minmax(interesting);
    if (count && highest >= *count)
        interesting.push_back(*count);
    if (lowest < 0)
        interesting.push_back(0);

    const std::string size = object.bytes ? plural(*object.bytes, "byte") : "no declared size";
    Data data = record(
        {{"objectName", object.name},
         {"objectFacts",
          fmt::format("{} memory, {}, in elements of {}", object.space, size, plural(object.elementBytes, "byte"))},
         {"ranges", enumerate(ranges) +
                        (finding.kind == Property::Bounds ? ". Elements with a dashed red edge are outside" : "")}});
    const Axis places =
        axis(std::min<Integer>(lowest, 0), std::max(highest, count.value_or(highest + 3) - 1), interesting, 2);
    data.set("elements", listOf(places, [&](const std::optional<Integer>& place) {
                 const bool isOutside = place && (*place < 0 || (count && *place >= *count));
                 const std::string here = marks(finding.sites, [&](const Site& site) {
                     return place && firstOf(site) <= *place && *place <= lastOf(site);
                 });
                 return record({{"label", place ? toString(*place) : "…"},
                                {"marks", here},
                                {"shade", !place      ? "gap"
                                          : isOutside ? "outside"
                                                      : "cell"}});
             }));
    return data;
}

/// One column for each barrier that either work-item has passed, so that equal counts line up.
Data timelines(const Finding& finding, const Result& result) {
    constexpr std::size_t mostBarriers = 3;
    const auto shownOf = [](const Site& site) { return std::min(site.barriers.size(), std::size_t{mostBarriers}); };
    std::set<std::uint64_t> columns;
    for (const Site& site : finding.sites) {
        for (std::uint64_t back = 0; back <= shownOf(site); ++back)
            columns.insert(site.barrierCount + 1 - back);
    }
    const std::string home = anchor(finding, result).file;
    std::size_t index = 0;
    return listOf(finding.sites, [&](const Site& site) {
        const std::uint64_t firstKnown = site.barrierCount + 1 - shownOf(site);
        Data line = record({{"letter", letters[index++]},
                            {"who", describe(*site.workItem, *finding.launch, result.language)},
                            {"earlier", firstKnown > 1 ? plural(firstKnown - 1, "earlier barrier") : "starts"}});
        line.set("callPath", prose(describe(site.callPath, home)));
        line.set("steps", listOf(columns, [&](std::uint64_t number) {
                     if (number > site.barrierCount + 1 || number < firstKnown)
                         return record({{"shade", number < firstKnown ? "running" : "over"}});
                     const PassedBarrier* passed =
                         number <= site.barrierCount ? &site.barriers.rbegin()[site.barrierCount - number] : nullptr;
                     Data step = record({{"shade", passed ? "barrier" : "event"},
                                         {"what", passed ? passed->name : site.action},
                                         {"where", passed ? fmt::format("line {}", passed->line)
                                                          : describeLine(site.source.position, home)},
                                         {"when", describe(passed ? passed->iterations : site.iterations)}});
                     step.set("isStep", true);
                     return step;
                 }));
        return line;
    });
}

Data advice(const Advice& advice) {
    Data data = prose(advice.text);
    data.set("outcome", prose(advice.outcome));
    data.set("changes", listOf(diff(advice), [](const DiffLine& line) {
                 return record(
                     {{"shade", line.sign == '+'   ? "added"
                                : line.sign == '-' ? "removed"
                                                   : ""},
                      {"number", fmt::format("{} {}", line.line == 0 ? "" : std::to_string(line.line), line.sign)},
                      {"code", line.text}});
             }));
    return data;
}

Data finding(const Finding& finding, const Result& result) {
    Data data = record({{"level", finding.suppressed  ? "suppressed"
                                  : finding.confirmed ? "defect"
                                                      : "undecided"},
                        {"pattern", finding.pattern},
                        {"place", describe(anchor(finding, result))}});
    data.set("message", prose(finding.message));
    std::vector<std::string> notes = finding.notes;
    if (finding.suppressed)
        notes.push_back("suppressed: " + *finding.suppressed);
    if (finding.advice.empty() && !finding.wanted.empty())
        notes.push_back(finding.wanted);
    data.set("findingNotes", listOf(notes, prose));
    data.set("advice", listOf(finding.advice, advice));
    std::vector<Listing> listings = finding.listings;
    if (listings.empty() && !finding.sites.empty() && !finding.sites.front().source.line.empty()) {
        const Excerpt& source = finding.sites.front().source;
        listings.push_back({source.position.file, source.position.line, {source.line}});
    }
    data.set("listings", listOf(listings, [&](const Listing& one) { return listing(one, finding.sites); }));
    if (!finding.confirmed)
        return data;

    Data run = record({{"launch", describe(*finding.launch, result.language)}});
    if (!finding.launch->contents.empty())
        run.set("input", record({{"contents", describe(finding.launch->contents)}}));
    run.set("timelines", timelines(finding, result));
    run.set("grids", grids(finding, result.language));
    if (finding.object && finding.byteOffset && finding.sites.front().bytes != 0)
        run.set("memory", memory(finding));
    data.set("run", run);
    return data;
}

Data result(const Result& result, std::size_t id) {
    Data data = record({{"id", std::to_string(id)},
                        {"title", title(result)},
                        {"file", describe(Position{result.file, result.position.line})},
                        {"verdict", name(result.verdict)}});
    const auto property = [&](Property one) {
        const Status status = result.properties[one];
        return record({{"defects", words(one).defects},
                       {"status", name(status)},
                       {"meaning", std::string(explain(status)) +
                                       (status == Status::Proved ? ": " + guarantee(one, result.language) : "")}});
    };
    data.set("overview", listOf(std::array{Property::Race, Property::Bounds, Property::Divergence}, property));
    data.set("properties", listOf(result.error ? std::vector<Property>{} : reportedProperties(result), property));
    data.set("hasAssumptions",
             !result.assumptions.empty() && std::ranges::count(result.properties.values, Status::Proved) != 0);
    data.set("assumptions", listOf(result.assumptions, prose));
    data.set("notes", listOf(result.notes, prose));
    std::vector<const Finding*> findings = distinctFindings(result);
    Finding badInput;
    if (result.error) {
        badInput = {.message = result.error->message, .pattern = "bad input", .sites = {{result.error->source}}};
        findings.push_back(&badInput);
    }
    data.set("findings", listOf(findings, [&](const Finding* one) {
                 Data shown = finding(*one, result);
                 if (one == &badInput)
                     shown["level"] = "error";
                 return shown;
             }));
    return data;
}

} // namespace

std::string renderHtml(const std::vector<Result>& results, const RenderOptions& options) {
    Data page = record({{"summary", summarise(results)}, {"version", GRIDPROOF_VERSION}, {"limits", limitsOfProof}});
    if (options.programStatus)
        page.set("program", record({{"programStatus", *options.programStatus}}));
    std::size_t id = 0;
    page.set("results", listOf(results, [&](const Result& one) { return result(one, ++id); }));
    page.set(
        "text", kainjow::mustache::partial([] {
            return "{{#prose}}{{#isCode}}<code>{{piece}}</code>{{/isCode}}{{^isCode}}{{piece}}{{/isCode}}{{/prose}}";
        }));
    return kainjow::mustache::mustache(pageTemplate).render(page);
}

} // namespace gridproof::report
