// The formats, on results that are built by hand.
#include "report/source_file.h"
#include "tests/report/workspace.h"

#include <pugixml.hpp>

namespace gridproof::report {
namespace {

using testing::contains;
using testing::lookUp;

constexpr std::string_view hostileLine =
    "\tout[i / 2] = 1; // </script><script>document.title='run'</script> ]]> \x1b[2J \xe9";

Result race() {
    const SourceFile file("some dir/caf\xc3\xa9.cl", "kernel void k() {\n" + std::string(hostileLine) + "\n}\n");
    const std::size_t begin = file.offsetOf({"", 2, 2});
    Finding finding{.confirmed = true, .message = "data race on out[0]", .fingerprint = "0123", .pattern = "collision"};
    for (const std::uint64_t id : {0, 1})
        finding.sites.push_back({.source = file.excerpt(begin, begin + 10),
                                 .access = "write",
                                 .action = "writes out[0]",
                                 .workItem = WorkItem{{id}, {id}, {}},
                                 .barriers = {{"barrier", 1, {{1, 2}}}},
                                 .barrierCount = 7,
                                 .bytes = 4});
    finding.launch = Launch{.global = {1ULL << 40, 1, 1},
                            .local = {64, 1, 1},
                            .arguments = {{"n", "18446744073709551615"}, {"scale", "-0.5"}, {"bad", "nan"}}};
    finding.object = Object{"out", "global", "int", 4, 4096};
    finding.byteOffset = 0;
    finding.listings = {file.listing(1, 3)};
    finding.advice = {{.text = "use `<b>`", .outcome = "proved", .edits = {{2, "old", {"new"}}}}};
    finding.reproducer = {{"raw", "\xff\xfe"}};
    return {.file = file.path(),
            .kernel = "k<a, 1>",
            .verdict = Verdict::Defect,
            .properties = {{Status::Defect, Status::Conditional, Status::Conditional, Status::Skipped}},
            .findings = {finding}};
}

Result proof() {
    return {.file = "a.cl",
            .kernel = "fill",
            .verdict = Verdict::Proved,
            .properties = {{Status::Proved, Status::Skipped, Status::Proved, Status::Skipped}},
            .assumptions = {"pointer arguments do not overlap"}};
}

std::vector<Result> everyVerdict() {
    return {race(), proof(), proof(), undecidedResult("b.cl", "slow", {}, {"b.cl", 3, 1}, "it ran out of time"),
            errorResult("c.cl", "", InputError({"--local"}, "not a number"))};
}

TEST(SourceFile, PositionsDoNotDependOnHowTheFileWasSaved) {
    for (const std::string text : {"a;\n/* \xc3\xa9 */ b;\n",
                                   "\xef\xbb\xbf"
                                   "a;\r\n/* \xc3\xa9 */ b;\r\n",
                                   "a;\r/* \xe9 */ b;"}) {
        const SourceFile file("k.cl", text);
        const std::size_t offset = file.text().find('b');
        const Excerpt excerpt = file.excerpt(offset, offset + 1);
        EXPECT_EQ(excerpt.position, (Position{"k.cl", 2, 9}));
        EXPECT_EQ(excerpt.line.substr(excerpt.begin), "b;");
        EXPECT_EQ(file.line(1), "a;");
    }
}

TEST(SourceFile, PositionsOutsideTheFileHaveNoExcerpt) {
    EXPECT_EQ(SourceFile("k.cl", "a;").excerpt(Position{"k.cl", 5, 1}).line, "");
    EXPECT_EQ(SourceFile("k.cl", "a;").excerpt(Position{"k.cl", 1, 99}).position.column, 3U);
    EXPECT_EQ(SourceFile::read("/dev/zero").lineCount(), 0U);
}

TEST(Text, UnderlinesAfterTabsAndPassesOnNoControlCharacter) {
    const std::string text = render({race()}, Format::Text);
    EXPECT_TRUE(contains(text, "    2 |     out[i / 2] = 1;"));
    EXPECT_TRUE(contains(text, "\n      |     ^~~~~~~~~~\n  work-item 0, group 0  writes out[0] at line 2\n"));
    EXPECT_FALSE(contains(text, "\x1b"));
    EXPECT_TRUE(contains(render({race()}, Format::Text, {.colour = true}), "\x1b[1;31merror:"));
}

TEST(Text, CropsAVeryLongLineAroundItsMark) {
    Result result = race();
    const SourceFile file("k.cl", std::string(5000, 'a') + " here " + std::string(5000, 'z'));
    result.findings[0].sites.resize(1);
    result.findings[0].sites[0].source = file.excerpt(5001, 5005);
    const std::string text = render({result}, Format::Text);
    EXPECT_LT(text.size(), 2000U);
    EXPECT_EQ(text.find("here") - text.find("    1 |"), text.find("^~~~") - text.find("      |"));
}

TEST(Text, AProofSaysWhatItLeavesOut) {
    const std::string text = render({proof()}, Format::Text);
    EXPECT_TRUE(contains(text, "`fill` is free of data races and barrier divergence"));
    EXPECT_TRUE(contains(text, "out-of-bounds accesses: not checked"));
    EXPECT_TRUE(contains(text, "- pointer arguments do not overlap"));
}

TEST(Text, AnObstacleToEveryPropertyAppearsOnce) {
    const std::string text = render(everyVerdict(), Format::Text);
    EXPECT_EQ(text.find("it ran out of time"), text.rfind("it ran out of time"));
    EXPECT_TRUE(contains(text, "5 launches: 2 proved, 1 with defects, 1 undecided, 1 with bad input"));
}

TEST(Json, HasTheFixedFields) {
    const std::string json = render(everyVerdict(), Format::Json);
    for (const auto& [path, expected] : std::vector<std::pair<const char*, const char*>>{
             {"version", "1"},
             {"results/0/verdict", "defect"},
             {"results/0/properties", R"({"bounds":"conditional","divergence":"conditional","race":"defect"})"},
             {"results/0/findings/0/confirmed", "true"},
             {"results/0/findings/0/object", "out"},
             {"results/0/findings/0/byte_offset", "0"},
             {"results/0/findings/0/launch/global", "[1099511627776,1,1]"},
             {"results/0/findings/0/launch/arguments", R"({"bad":"nan","n":18446744073709551615,"scale":-0.5})"},
             {"results/0/findings/0/sites/1/global_id", "[1,0,0]"},
             {"results/0/findings/0/sites/1/column", "2"},
             {"results/1/assumptions/0", "pointer arguments do not overlap"},
             {"results/3/findings/0/confirmed", "false"},
             {"results/4/error/message", "not a number"}})
        EXPECT_EQ(lookUp(json, path), expected) << path;
}

TEST(Sarif, HasWhatCodeScanningNeeds) {
    std::vector<Result> results = everyVerdict();
    results[0].findings[0].suppressed = "baseline";
    const std::string run = lookUp(render(results, Format::Sarif), "runs/0");
    const std::string uri = lookUp(run, "results/0/locations/0/physicalLocation/artifactLocation/uri");
    EXPECT_TRUE(uri.ends_with("some%20dir/caf%C3%A9.cl") && !uri.starts_with("file:") && !uri.starts_with('/')) << uri;
    EXPECT_EQ(lookUp(run, "results/0/locations/0/physicalLocation/region"),
              R"({"endColumn":12,"startColumn":2,"startLine":2})");
    EXPECT_EQ(lookUp(run, "results/0/relatedLocations/0/id"), "1");
    EXPECT_TRUE(contains(lookUp(run, "results/0/message/text"), "[writes out\\[0\\] at line 2](1)"));
    EXPECT_NE(lookUp(run, "results/0/partialFingerprints/primaryLocationLineHash"), "");
    EXPECT_EQ(lookUp(run, "results/0/suppressions/0/kind"), "external");
    EXPECT_EQ(lookUp(run, "results/1/level"), "warning");
    EXPECT_EQ(lookUp(run, "tool/driver/rules/" + lookUp(run, "results/1/ruleIndex") + "/id"), "undecided");
    EXPECT_EQ(lookUp(run, "invocations/0/executionSuccessful"), "false");
}

TEST(Junit, NamesAreUniqueAndSourceStaysText) {
    pugi::xml_document document;
    ASSERT_TRUE(document.load_string(render(everyVerdict(), Format::Junit).c_str()));
    std::set<std::string> names;
    for (const pugi::xpath_node& test : document.select_nodes("//testcase"))
        names.insert(test.node().attribute("name").value());
    EXPECT_EQ(names.size(), 5U);
    const pugi::xml_node root = document.child("testsuites");
    EXPECT_EQ(root.attribute("tests").as_int(), 5);
    EXPECT_EQ(root.attribute("failures").as_int(), 1);
    EXPECT_EQ(root.attribute("errors").as_int(), 2);
    EXPECT_TRUE(contains(document.select_node("//failure").node().text().get(), "</script> ]]>  [2J"));
}

TEST(Html, ChromiumShowsEveryPictureAndRunsNoSource) {
    testing::Workspace workspace;
    workspace.write("report.html", render(everyVerdict(), Format::Html));
    const std::string page = workspace.shell("chromium --headless --no-sandbox --disable-gpu --user-data-dir=profile "
                                             "--disable-background-networking --dump-dom report.html 2>/dev/null");
    ASSERT_EQ(workspace.status, 0) << page;
    for (const char* part :
         {"<title>gridproof: 5 launches", "k&lt;a, 1&gt;", R"(<span class="mark-AB">out[i / 2]</span>)",
          "&lt;/script&gt;", "]]&gt;", "<code>&lt;b&gt;</code>", R"(<td class="cell mark-B">B</td>)",
          "<th>17179869183</th>", R"(<figure class="memory">)", "6 earlier barriers",
          "iteration 2 of the loop at line 1", "not a number"})
        EXPECT_TRUE(contains(page, part));
    for (const char* part : {"<script", "<link", "src=", "url("})
        EXPECT_FALSE(contains(page, part)) << part;
}

TEST(Serialise, LosesNothing) {
    for (const Result& result : everyVerdict()) {
        const std::optional<Result> copy = deserialise(serialise(result));
        ASSERT_TRUE(copy);
        EXPECT_EQ(render({*copy}, Format::Html), render({result}, Format::Html));
        EXPECT_EQ(render({*copy}, Format::Json), render({result}, Format::Json));
    }
    EXPECT_EQ(deserialise(serialise(race()))->findings[0].reproducer[0].contents, "\xff\xfe");
}

TEST(Serialise, NoticesAnyDamage) {
    const std::string text = serialise(proof());
    for (std::size_t at = 0; at < text.size(); ++at) {
        std::string changed = text;
        changed[at] ^= 1;
        EXPECT_FALSE(deserialise(changed)) << at;
        EXPECT_FALSE(deserialise(text.substr(0, at))) << at;
    }
}

} // namespace
} // namespace gridproof::report
