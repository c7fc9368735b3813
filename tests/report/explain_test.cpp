// What a finding says about real kernels, from the command line.
#include "tests/report/workspace.h"

#include <fmt/format.h>

namespace gridproof::testing {
namespace {

std::string reportOn(const std::string& file, const std::string& source, const std::string& flags) {
    Workspace workspace;
    workspace.write(file, source);
    return workspace.check(file + ' ' + flags);
}

TEST(Explain, UnderlinesTheAccessAndNotItsOperator) {
    for (const auto& [statement, underline] :
         std::vector<std::pair<std::string, std::string>>{{"x[i + 64] = 1;", "^~~~~~~~~"},
                                                          {"if (i) ++x[64];", "         ^~~~~"},
                                                          {"*(x + 64) += 2;", "^~~~~~~~~"},
                                                          {"s[1].b = i;", "^~~~~~"},
                                                          {"x[i] = 3 * s[1].a;", "           ^~~~~~"},
                                                          {"*(global long *)(x + 64) = 1;", "^~~~~~~~~~~~~~~~~~~~~~~~"},
                                                          {"atomic_inc(&x[64]);", "^~~~~~~~~~~~~~~~~~"}}) {
        const std::string source = "typedef struct { int a, b; } S;\nkernel void k(global int *x, global S *s) {\n"
                                   "int i = get_global_id(0);\n" +
                                   statement + "\n}";
        EXPECT_TRUE(contains(reportOn("k.cl", source, "--global 8 --checks bounds --buffer x=64 --buffer s=1"),
                             fmt::format("{}\n      | {}\n", statement, underline)));
    }
}

TEST(Explain, GivesCallPathsAndIterationsInCudaWords) {
    const std::string text = reportOn("k.cu", R"(__device__ void put(int *to, int i) { to[i] = 1; }
__global__ void k() {
    __shared__ int cells[4];
    for (int i = 0; i < 5; ++i)
        put(cells, i);
})",
                                      "--grid 1 --block 1");
    EXPECT_TRUE(contains(text, "thread 0, block 0  writes cells[4] at line 1, in iteration 5 of the loop at line 4"));
    EXPECT_TRUE(contains(text, "in `put`, called at line 5"));
    EXPECT_TRUE(contains(text, "launch: grid size 1, block size 1"));
    EXPECT_FALSE(contains(text, "work-item"));
}

TEST(Explain, SaysWhatAWitnessRestsOn) {
    const std::string flags = "--global 2 --local 2 --buffer x=1";
    EXPECT_TRUE(contains(reportOn("k.cl", "kernel void k(global int *x) { *x = 1; }", flags), "(same value)"));
    EXPECT_TRUE(contains(
        reportOn("k.cl", "kernel void k(global int2 *x) { if (get_global_id(0)) x->x = 1; else x->y = 2; }", flags),
        "the whole vector"));
    EXPECT_TRUE(
        contains(reportOn("k.cl", "kernel void k(global int *x, int d) { x[0 / d] = 1; }", "--global 1 --buffer x=1"),
                 "needs an undefined value"));
}

TEST(Explain, AProofListsTheSizesThatItAssumes) {
    const std::string text =
        reportOn("k.cl", "kernel void k(global int *x, global uint *to, uint n) { x[to[0]] = 1; }",
                 "--global 1 --buffer x=n --buffer-bytes to=4 --distinct to --requires 'to[_] < n'");
    for (const char* assumption :
         {"- `x` has n elements", "- `to` has 4 bytes", "- no two elements of `to`", "to[_] < n"})
        EXPECT_TRUE(contains(text, assumption));
}

TEST(Explain, AnUndecidedNamesItsLineAndWhatWouldHelp) {
    const std::string text = reportOn("k.cl", "kernel void k(global int *x, global uint *i) {\n    x[i[0]] = 1;\n}",
                                      "--global 1 --buffer i=1 --no-advice");
    EXPECT_TRUE(contains(text, "k.cl:2:5: undecided:"));
    EXPECT_TRUE(contains(text, "--buffer x="));
}

TEST(Explain, FingerprintsSurviveMovedLinesAndOtherLaunches) {
    const auto fingerprint = [](const std::string& body, const char* global, int finding = 0) {
        return lookUp(reportOn("k.cl", "kernel void k(global int *x) {\n" + body + "\n}",
                               std::string("--format json --checks race --local 2 --global ") + global),
                      "results/0/findings/" + std::to_string(finding) + "/fingerprint");
    };
    const std::string original = fingerprint("x[0] = 1;", "2");
    EXPECT_EQ(original.size(), 16U);
    EXPECT_EQ(fingerprint("\r\n\r\n\tx[ 0 ]=1; // moved", "64"), original);
    EXPECT_NE(fingerprint("x[1] = 1;", "2"), original);
    EXPECT_NE(fingerprint("x[0] = 1;\nx[0] = 1;", "2", 0), fingerprint("x[0] = 1;\nx[0] = 1;", "2", 1));
}

TEST(Explain, PositionsAndRepairsDoNotDependOnTheEncoding) {
    const auto finding = [](const std::string& start, const std::string& accent, const std::string& ending) {
        const std::string source = start + "kernel void k(global int *x) { /* " + accent + " */ x[0]++;" + ending + "}";
        return lookUp(reportOn("k.cl", source, "--format json --global 2 --buffer x=1"), "results/0/findings/0");
    };
    for (const std::string& variant :
         {finding("", "e", "\n"), finding("\xef\xbb\xbf", "\xc3\xa9", "\r\n"), finding("", "\xe9", "\r\n")}) {
        EXPECT_EQ(lookUp(variant, "sites/0/column"), "40");
        EXPECT_EQ(lookUp(variant, "advice/0/text"), "use `atomic_inc(&x[0])`");
    }
}

} // namespace
} // namespace gridproof::testing
