// `gridproof run` on real hosts, with PoCL as the device.
#include "tests/cli/harness/program.h"

#include <algorithm>

namespace gridproof::testing {
namespace {

std::string host(const std::string& name) { return "'" HOST_FOLDER "/" + name + "'"; }

std::string scenario(const std::string& name) { return host("scenario_host") + " " + name; }

class CaptureRun : public Program {
protected:
    Finished capture(const std::string& command, const std::string& options = "") const {
        return run("run --format json " + options + " -- " + command);
    }
};

struct Scenario {
    const char* name;
    const char* verdicts;
    const char* summary;
};

void PrintTo(const Scenario& one, std::ostream* out) { *out << one.name; }

class CaptureScenario : public CaptureRun, public ::testing::WithParamInterface<Scenario> {};

TEST_P(CaptureScenario, AccountsForEachLaunchAndSavesTheSameVerdicts) {
    const Finished finished = capture(scenario(GetParam().name), "--save 'kept here'");
    EXPECT_EQ(finished.verdicts(), GetParam().verdicts) << finished.out << finished.err;
    EXPECT_TRUE(contains(finished.err, GetParam().summary));
    ASSERT_EQ(shell("mv 'kept here' moved").code, 0);
    EXPECT_EQ(json("check moved").verdicts(), GetParam().verdicts);
}

const Scenario scenarios[]{
    {"repeats", "fill[launch 1] proved, fill[launch 2] proved", "200 launches, 2 distinct"},
    {"threads", "fill[launch 1] proved, fill[launch 2] proved, fill[launch 3] proved", "200 launches, 3 distinct"},
    {"crash", "fill[launch 1] defect", "1 launch, 1 distinct"},
    {"refused", "fill[launch 1] proved", "1 launch, 1 distinct; 1 more"},
    {"overlaps", "shift[launch 1] proved, shift[launch 2] defect, shift[launch 3] proved, shift[launch 4] defect",
     "4 launches"},
    {"shared-memory", "shift[launch 1] proved, shift[launch 2] defect", "2 launches"},
    {"arguments", "mixed[launch 1] proved", "1 launch"},
    {"open-local-size", "stage[launch 1] proved, stage[launch 2] defect", "2 launches"},
    {"annotated", "put[launch 1] defect, low[launch 2] defect", "2 launches"},
    {"headers", "spread[launch 1] proved", "1 launch"},
    {"linked", "put[launch 1] proved, put[launch 2] defect", "2 launches"},
    {"command-buffer", "fill[launch 1] defect", "1 launch"},
};
INSTANTIATE_TEST_SUITE_P(, CaptureScenario, ::testing::ValuesIn(scenarios));

TEST_F(CaptureRun, FindsTheScanOverrunAndProvesItsRepair) {
    const Finished broken = run("run -- " + host("scan_broken"));
    EXPECT_EQ(broken.code, 1);
    for (const char* part : {"the sum of 250 ones", "totals[2]", "work-item", "launch 1", "exited with status 0"})
        EXPECT_TRUE(contains(broken.out, part));
    EXPECT_EQ(run("run -- " + host("scan_repaired")).code, 0);
}

TEST_F(CaptureRun, SavesAGuessThatCoversSizesThatWereNotRun) {
    EXPECT_EQ(capture(scenario("sizes"), "--save kept").code, 0);
    EXPECT_TRUE(contains(read("kept/guessed.toml"), "(n + 63) / 64 * 64"));
    EXPECT_EQ(json("check kept/guessed.toml").verdicts(), "fill[guess 1] proved");
}

TEST_F(CaptureRun, FindsTheSourceOfABinaryFromAnEarlierRun) {
    EXPECT_EQ(capture(scenario("cached-binary")).verdicts(), "fill[launch 1] proved");
    EXPECT_EQ(capture(scenario("cached-binary"), "--no-cache").verdicts(), "fill[launch 1] proved");

    const Finished unseen = capture(scenario("cached-binary"), "--cache-dir empty");
    EXPECT_EQ(unseen.code, 3);
    EXPECT_EQ(unseen.verdicts(), "fill[launch 1] undecided");
    EXPECT_TRUE(contains(unseen.out, "made from a binary"));
}

TEST_F(CaptureRun, FollowsChildProcessesAndReportsTheStatus) {
    write("many.sh", "\"$1\" sizes; (sleep 0.2; \"$1\" sizes) & exit 7");
    const Finished finished = capture("sh many.sh " + host("scenario_host"));
    EXPECT_EQ(finished.code, 0);
    EXPECT_TRUE(contains(finished.err, "6 launches, 3 distinct"));
    EXPECT_TRUE(contains(finished.out, "exited with status 7"));
    EXPECT_TRUE(contains(capture(scenario("crash")).out, "killed by signal 9"));
}

TEST_F(CaptureRun, LeavesTheProgramItsOutputAndItsErrorCodes) {
    const std::string plain = shell(scenario("refused")).out;
    EXPECT_TRUE(plain.starts_with("-5")) << plain;
    EXPECT_EQ(run("run -o report.txt -- " + scenario("refused")).out, plain);
}

TEST_F(CaptureRun, FlagsAddToTheCapturedFacts) {
    EXPECT_EQ(capture(scenario("open-local-size"), "--local 16").verdicts(),
              "stage[launch 1] proved, stage[launch 2] proved");
    EXPECT_EQ(capture(scenario("sizes"), "--requires 'm > 0'").code, 2);
    EXPECT_TRUE(contains(capture(scenario("sizes"), "--kernel fil").err, "`fill`"));
}

TEST_F(CaptureRun, RefusesBadInputAndLeavesNothingBehind) {
    write("mine/gridproof.toml", "version = 1\n");
    const std::pair<const char*, const char*> cases[]{
        {"", "no program"},
        {"-- ./absent", "cannot run"},
        {"-- false", "no OpenCL launch was seen, and the program exited with status 1"},
        {"--save mine -- true", "will not overwrite"},
    };
    for (const auto& [arguments, message] : cases) {
        const Finished finished = shell(std::string("mkdir -p tmp && TMPDIR=tmp \"$GRIDPROOF\" run ") + arguments);
        EXPECT_EQ(finished.code, 2);
        EXPECT_TRUE(contains(finished.err, message));
        EXPECT_EQ(shell("ls tmp").out, "");
    }
}

TEST_F(CaptureRun, DecidesPyOpenClsReductionAndScanInBothOfTwoRuns) {
    const std::string script = "/usr/bin/python3 '" GRIDPROOF_SOURCE_DIR "/tests/capture/hosts/reduce_and_scan.py'";
    const Finished first = capture(script);
    EXPECT_TRUE(contains(first.err, "sum 49995000\nlast 49995000\n"));
    const std::vector<ResultView> results = first.results();
    EXPECT_GE(results.size(), 4U);
    EXPECT_EQ(std::ranges::count(results, "undecided", &ResultView::verdict), 0) << first.verdicts();
    EXPECT_EQ(capture(script).verdicts(), first.verdicts());
}

} // namespace
} // namespace gridproof::testing
