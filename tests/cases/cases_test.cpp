// Runs every labelled kernel in the folders beside this file.
#include "support/files.h"
#include "tests/cli/harness/program.h"

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <sstream>

namespace gridproof::testing {
namespace {

namespace fs = std::filesystem;

constexpr auto root = GRIDPROOF_SOURCE_DIR "/tests/cases/";

struct Label {
    std::string arguments;
    std::set<std::string> expected; ///< "proved", or the kinds of defect of which one must be found.
    std::set<unsigned> markedLines;
};

Label labelOf(const std::string& source) {
    Label label;
    std::istringstream lines(source);
    unsigned number = 1;
    for (std::string line; std::getline(lines, line); ++number) {
        const std::string value = line.substr(line.find(':') + 1);
        if (line.starts_with("// args:"))
            label.arguments = value;
        if (std::istringstream words(value); line.starts_with("// expect:"))
            label.expected = {std::istream_iterator<std::string>(words), {}};
        if (line.find("// <- here") != std::string::npos)
            label.markedLines.insert(number);
    }
    return label;
}

std::vector<std::string> caseFiles() {
    std::vector<std::string> files;
    for (const fs::path& path : fs::recursive_directory_iterator(root))
        if (path.extension() == ".cl" || path.extension() == ".cu")
            files.push_back(path.lexically_relative(root));
    std::ranges::sort(files);
    return files;
}

class Case : public Program, public ::testing::WithParamInterface<std::string> {};

TEST_P(Case, GetsItsLabel) {
    const std::string source = readFile(root + GetParam());
    const std::string copy = "kernel" + fs::path(GetParam()).extension().string();
    const Label label = labelOf(source);
    write(copy, source);

    const Finished finished = json("check " + copy + " " + label.arguments + " --no-cache --no-advice");
    const std::vector<ResultView> results = finished.results();
    ASSERT_EQ(results.size(), 1U);
    const ResultView& result = results[0];
    const bool isCorrect = label.expected.contains("proved");
    if (GetParam().starts_with("hard/")) {
        EXPECT_NE(result.verdict, isCorrect ? "defect" : "proved") << result.json;
        EXPECT_NE(finished.code, 2);
        return;
    }
    ASSERT_EQ(result.verdict, isCorrect ? "proved" : "defect") << result.json;
    EXPECT_EQ(finished.code, isCorrect ? 0 : 1);
    if (isCorrect)
        return;
    for (const std::string& kind : label.expected)
        EXPECT_NE(result.properties.at(kind), "proved");
    const auto isLabelled = [&](const FindingView& finding) {
        return finding.confirmed && label.expected.contains(finding.kind) &&
               std::ranges::find_first_of(finding.lines, label.markedLines) != finding.lines.end();
    };
    EXPECT_TRUE(std::ranges::any_of(result.findings, isLabelled)) << result.json;
}

std::string testName(const ::testing::TestParamInfo<std::string>& info) {
    std::string name = info.param;
    std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
    return name;
}

INSTANTIATE_TEST_SUITE_P(Labelled, Case, ::testing::ValuesIn(caseFiles()), testName);

} // namespace
} // namespace gridproof::testing
