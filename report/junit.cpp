// JUnit XML: a suite for each file and a test for each launch. A defect is a failure. An undecided launch is an error
// and not a skip, because CI systems show a skip as a pass.
#include "report/formats.h"
#include "report/source_file.h"
#include "report/wording.h"

#include <fmt/format.h>
#include <pugixml.hpp>

#include <algorithm>
#include <map>
#include <sstream>

namespace gridproof::report {
namespace {

enum class Outcome { Passed, Failure, Error, Skipped };

struct Tag {
    const char* element;
    const char* counter;
};

constexpr std::array<Tag, 4> tags{
    {{"system-out", "tests"}, {"failure", "failures"}, {"error", "errors"}, {"skipped", "skipped"}}};

/// With the first finding that decides it.
std::pair<Outcome, const Finding*> outcomeOf(const Result& result) {
    if (result.verdict == Verdict::Proved)
        return {Outcome::Passed, nullptr};
    for (const bool confirmed : {true, false})
        for (const Finding& finding : result.findings)
            if (finding.confirmed == confirmed && !finding.suppressed)
                return {confirmed ? Outcome::Failure : Outcome::Error, &finding};
    return {result.findings.empty() ? Outcome::Error : Outcome::Skipped, nullptr};
}

void set(pugi::xml_node node, const char* attribute, std::string_view value) {
    node.append_attribute(attribute) = printable(value).c_str();
}

pugi::xml_node appendCounted(pugi::xml_node parent, const char* element, std::string_view name) {
    pugi::xml_node node = parent.append_child(element);
    set(node, "name", name);
    for (const Tag& tag : tags)
        node.append_attribute(tag.counter) = 0;
    return node;
}

void count(pugi::xml_node suite, const char* counter) {
    for (const pugi::xml_node node : {suite, suite.parent()})
        node.attribute(counter) = node.attribute(counter).as_uint() + 1;
}

void appendTest(pugi::xml_node suite, const Result& result, const std::string& testName) {
    pugi::xml_node test = suite.append_child("testcase");
    set(test, "name", testName);
    set(test, "classname", result.file);
    set(test, "file", result.file);
    test.append_attribute("line") = result.position.line;
    count(suite, "tests");

    const auto [outcome, finding] = outcomeOf(result);
    const Tag& tag = tags[static_cast<std::size_t>(outcome)];
    pugi::xml_node detail = test.append_child(tag.element);
    detail.text() = renderResult(result, false).c_str();
    if (outcome == Outcome::Passed)
        return;
    count(suite, tag.counter);
    if (outcome == Outcome::Skipped) {
        set(detail, "message", "not proved: every finding is suppressed");
        return;
    }
    set(detail, "message", finding ? finding->message : result.error ? result.error->message : "undecided");
    set(detail, "type", outcome == Outcome::Failure ? name(finding->kind) : result.error ? "bad input" : "undecided");
}

} // namespace

std::string renderJunit(const std::vector<Result>& results, const RenderOptions&) {
    pugi::xml_document document;
    pugi::xml_node declaration = document.append_child(pugi::node_declaration);
    set(declaration, "version", "1.0");
    set(declaration, "encoding", "UTF-8");
    const pugi::xml_node root = appendCounted(document, "testsuites", "gridproof");

    std::map<std::string, pugi::xml_node> suites;
    std::map<std::string, unsigned> uses;
    for (const Result& result : results) {
        pugi::xml_node& suite = suites[result.file];
        if (!suite)
            suite = appendCounted(root, "testsuite", result.file);
        const std::string testName = result.kernel.empty() ? title(result) : result.file + ": " + title(result);
        const unsigned use = ++uses[testName];
        appendTest(suite, result, use == 1 ? testName : fmt::format("{} #{}", testName, use));
    }
    std::ostringstream out;
    document.save(out, "  ");
    return out.str();
}

} // namespace gridproof::report
