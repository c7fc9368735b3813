// What a CI job relies on: workers, the cache, shards, suppressions and baselines.
#include "tests/cli/harness/program.h"
#include "tests/cli/kernels.h"

#include <algorithm>
#include <csignal>
#include <fcntl.h>
#include <filesystem>
#include <fstream>
#include <sys/stat.h>
#include <unistd.h>

namespace gridproof::testing {
namespace {

namespace fs = std::filesystem;

/// Kernel `b` includes a pipe, so its worker stalls until the test lets it go on.
class Stalled : public Program {
protected:
    void SetUp() override {
        Program::SetUp();
        ASSERT_EQ(mkfifo((folder + "/pipe").c_str(), 0600), 0);
        write("k.cl", "#if STALL\n#include \"pipe\"\n#endif\n// gridproof: define(STALL, 0)\n" + fillFacts + fill("a") +
                          "// gridproof: define(STALL, 1)\n" + fillFacts + fill("b") + fillFacts + fill("c"));
        program = start("k.cl -j 1 --format json -o report.json");
        pipe = open((folder + "/pipe").c_str(), O_WRONLY);
        fileWorker = childOf(program);
        launchWorker = childOf(fileWorker);
        ASSERT_GT(launchWorker, 0);
    }

    void TearDown() override {
        close(pipe);
        Program::TearDown();
    }

    static int childOf(int process) {
        for (const fs::path& entry : fs::directory_iterator("/proc")) {
            std::string name, state;
            int child = 0, parent = 0;
            if (std::ifstream(entry / "stat") >> child >> name >> state >> parent && parent == process)
                return child;
        }
        return 0;
    }

    std::string verdicts() const { return Finished{.out = read("report.json")}.verdicts(); }

    int program = 0, fileWorker = 0, launchWorker = 0, pipe = -1;
};

TEST_F(Stalled, AKilledWorkerCostsOneUndecidedWhichIsNotCached) {
    kill(launchWorker, SIGKILL);
    EXPECT_EQ(wait(program).code, 3);
    EXPECT_EQ(verdicts(), "a proved, b undecided, c proved");
    EXPECT_TRUE(contains(read("report.json"), "signal 9"));

    fs::remove(folder + "/pipe");
    write("pipe", "");
    const std::vector<ResultView> again = json("k.cl").results();
    EXPECT_TRUE(again.at(0).cached);
    EXPECT_EQ(again.at(1).verdict, "proved");
}

TEST_F(Stalled, WhatAKilledFileWorkerHadFinishedIsKept) {
    kill(fileWorker, SIGKILL);
    EXPECT_EQ(wait(program).code, 3);
    EXPECT_EQ(verdicts(), "a proved, b undecided, c undecided");
}

TEST_F(Stalled, CtrlCLeavesNoProcessAndNoFile) {
    kill(program, SIGINT);
    EXPECT_EQ(wait(program).code, 128 + SIGINT);
    EXPECT_NE(kill(fileWorker, 0), 0);
    EXPECT_NE(kill(launchWorker, 0), 0);
    for (const fs::path& entry : fs::recursive_directory_iterator(folder))
        EXPECT_FALSE(entry.filename().string().starts_with("report") || entry.extension() == ".part") << entry;
}

class Project : public Program {
protected:
    void SetUp() override {
        Program::SetUp();
        write("size.h", "#define SIZE 64\n");
        write("a.cl", "#include \"size.h\"\n// gridproof: global(64) buffer(out, SIZE)\n" + fill("a"));
        write("b.cl", fillFacts + fill("b") + countFacts + count() + fill("open"));
    }

    /// One letter for each result: c if it came from the cache.
    std::string hits(const std::string& flags = "") const {
        std::string letters;
        for (const ResultView& result : json("a.cl b.cl " + flags).results())
            letters += result.cached ? 'c' : '-';
        return letters;
    }

    const std::string verdicts = "a proved, b proved, count defect, open undecided";
};

TEST_F(Project, TheReportIsTheSameForAnyNumberOfWorkers) {
    const Finished serial = json("a.cl b.cl --no-cache -j 1");
    EXPECT_EQ(serial.verdicts(), verdicts);
    EXPECT_EQ(json("a.cl b.cl --no-cache -j 5").out, serial.out);
    EXPECT_FALSE(exists(".cache/results"));
}

TEST_F(Project, TheCacheMissesOnWhateverMatters) {
    EXPECT_EQ(hits(), "----");
    EXPECT_EQ(hits("-j 3"), "cccc");
    EXPECT_EQ(json("a.cl b.cl").verdicts(), verdicts);
    for (const char* flags : {"--no-cache", "--local 1", "-DX", "--checks race", "--strict-barriers", "--no-advice"})
        EXPECT_EQ(hits(flags), "----") << flags;
    write("size.h", "#define SIZE 63\n");
    EXPECT_EQ(hits(), "-ccc");
    EXPECT_EQ(json("a.cl").verdicts(), "a defect");
    write("a.cl", "#include \"size.h\"\n// gridproof: global(32) buffer(out, SIZE)\n" + fill("a"));
    EXPECT_EQ(json("a.cl").verdicts(), "a proved");
}

TEST_F(Project, TheCacheWatchesHeadersThatOnlyOneSweepValueReads) {
    write("k.cl", "#if BIG\n#include \"size.h\"\n#else\n#define SIZE 64\n#endif\n"
                  "// gridproof: sweep(BIG, 0, 1) global(64) buffer(out, SIZE)\n" +
                      fill());
    EXPECT_EQ(run("k.cl").code, 0);
    write("size.h", "#define SIZE 63\n");
    EXPECT_EQ(json("k.cl").verdicts(), "fill[BIG=0] proved, fill[BIG=1] defect");
}

TEST_F(Project, TheCacheSurvivesConcurrentRunsDamageAndAnUnwritableFolder) {
    const std::vector<int> runs{start("a.cl b.cl --format json"), start("a.cl b.cl --format json")};
    for (const int process : runs)
        EXPECT_EQ(wait(process).verdicts(), verdicts);
    for (const char* damage : {"sed -i 's/launches 3/launches 1/; s/launches 1/launches 0/'", "truncate -s 99"}) {
        EXPECT_EQ(hits(), "cccc");
        shell(std::string(damage) + " .cache/results/llvmcache-*");
        EXPECT_EQ(hits(), "----");
    }
    EXPECT_EQ(json("a.cl b.cl --cache-dir a.cl").verdicts(), verdicts);
}

TEST_F(Project, ShardsTogetherGiveEachResultOnce) {
    for (const int shards : {2, 3, 7}) {
        std::multiset<std::string> kernels;
        for (int shard = 1; shard <= shards; ++shard) {
            const auto results =
                json("a.cl b.cl --shard " + std::to_string(shard) + "/" + std::to_string(shards)).results();
            EXPECT_LT(results.size(), 4U);
            for (const ResultView& result : results)
                kernels.insert(result.kernel);
        }
        EXPECT_EQ(kernels, (std::multiset<std::string>{"a", "b", "count", "open"}));
    }
}

class Accepted : public Program {};

TEST_F(Accepted, ASuppressedDefectPassesButIsNoProof) {
    write("k.cl", countFacts + count(" // gridproof: suppress(race, \"an estimate\")"));
    const Finished finished = json("k.cl");
    EXPECT_EQ(finished.code, 0);
    EXPECT_EQ(finished.verdicts(), "count defect");
    EXPECT_EQ(finished.results().at(0).findings.at(0).suppressed, "an estimate");

    write("k.cl", countFacts + "// gridproof: suppress(race, \"all of it\")\n" + count());
    EXPECT_EQ(run("k.cl").code, 0);
    write("k.cl", countFacts + count(" // gridproof: suppress(bounds, \"another kind\")"));
    EXPECT_EQ(run("k.cl").code, 1);
}

TEST_F(Accepted, ABaselineSurvivesMovedLinesAndFailsOnNewFindings) {
    write("src/k.cl", countFacts + count() + fill("open"));
    EXPECT_EQ(run("src/k.cl --write-baseline base.json").code, 0);
    write("src/k.cl", "\n\n" + fill("open") + "\n" + countFacts + count());
    const Finished moved = shell("cd src && \"$GRIDPROOF\" k.cl --baseline ../base.json --format json");
    EXPECT_EQ(moved.code, 0);
    EXPECT_EQ(moved.verdicts(), "open undecided, count defect");

    EXPECT_EQ(run("src/k.cl --baseline base.json --buffer out=1").code, 1);
    write("src/k.cl", countFacts + count() + fill("fresh"));
    EXPECT_EQ(run("src/k.cl --baseline base.json").code, 3);
    write("base.json", R"({"version": 2, "findings": []})");
    EXPECT_TRUE(contains(run("src/k.cl --baseline base.json").err, "version 1 only"));
}

} // namespace
} // namespace gridproof::testing
