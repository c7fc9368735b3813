#include "verify/pipeline/positional.h"
#include "verify/pipeline/workers.h"

#include <gtest/gtest.h>

#include <csignal>
#include <unistd.h>

namespace gridproof::verify {
namespace {

using Work = std::function<void(const Channel&)>;

/// For each piece of work, its messages and then its failure.
std::vector<std::string> runAll(const Workers& workers, const std::vector<Work>& works) {
    std::vector<std::string> heard(works.size());
    std::vector<Task> tasks;
    tasks.reserve(works.size());
    for (std::size_t i = 0; i < works.size(); ++i)
        tasks.push_back({works[i], [&heard, i](std::string_view message) { heard[i] += message; },
                         [&heard, i](const auto& failure) { heard[i] += failure.value_or(""); }});
    workers.run(tasks);
    return heard;
}

TEST(Workers, AFailureCostsOnlyItsOwnTask) {
    const std::string large(1 << 20, 'x');
    const std::vector<std::string> heard =
        runAll(Workers(2, 0), {
                                  [](const Channel& channel) {
                                      channel.send("early; ");
                                      raise(SIGKILL);
                                  },
                                  [](const Channel& channel) {
                                      channel.allow(0.01);
                                      pause();
                                  },
                                  [](const Channel&) { throw std::logic_error("two\nlines"); },
                                  [](const Channel&) { _exit(0); },
                                  [&](const Channel& channel) { channel.send(large); },
                              });
    EXPECT_EQ(heard,
              (std::vector<std::string>{"early; its worker died of signal 9 (Killed)",
                                        "it ran out of time and was stopped; see --timeout",
                                        "gridproof failed: two lines", "its worker exited with status 0", large}));
}

#ifndef GRIDPROOF_SANITIZED
TEST(Workers, MemoryIsLimited) {
    const Work hoard = [](const Channel& channel) {
        channel.send(std::string(std::size_t{1} << 30, 'x').substr(0, 1));
    };
    EXPECT_EQ(runAll(Workers(1, 256), {hoard})[0], "it ran out of memory at 256 MB; see --memory");
}
#endif

unsigned descend(unsigned depth) {
    volatile char frame[1 << 12];
    frame[0] = 1;
    return depth == 0 ? 0 : descend(depth - 1) + frame[0];
}

TEST(Workers, HaveAStackForDeepRecursion) {
    const Work deep = [](const Channel& channel) { channel.send(std::to_string(descend(10000))); };
    EXPECT_EQ(runAll(Workers(1, 0), {deep})[0], "10000");
}

TEST(Workers, AWorkersOwnWorkersShareTheFreeSlots) {
    int ends[2];
    ASSERT_EQ(pipe(ends), 0);
    // The first ends only if the second runs beside it.
    const Work waits = [&](const Channel& channel) {
        channel.allow(60);
        char byte = 0;
        channel.send(std::string(&byte, read(ends[0], &byte, 1)));
    };
    const Work wakes = [&](const Channel& channel) { channel.send(std::to_string(write(ends[1], "!", 1))); };
    const Workers workers(2, 0);
    const Work outer = [&](const Channel& channel) { channel.send(runAll(workers, {waits, wakes})[0]); };
    EXPECT_EQ(runAll(workers, {outer})[0], "!");
}

TEST(Positional, ValuesGoToScalarsAndArraysInOrder) {
    ir::Kernel kernel{.name = "k"};
    kernel.scalars = {{"n", 32, true}, {"skipped"}, {"scale", 32, false, true}};
    kernel.objects = {{.name = "out"}};
    kernel.parameters = {{.parts = {{0, 0}}}, {.parts = {{0, ir::none, 0}}}, {.parts = {{0, 1}}}, {.parts = {{0, 2}}}};
    const Positional scalars{Positional::Kind::ScalarBits, {"k"}, {{"0xffffffff"}, {"*"}, {"0x40000000"}}};
    const Positional arrays{Positional::Kind::ArrayBytes, {"k"}, {{"64"}}};
    const Positional others{Positional::Kind::ArrayBytes, {"other"}, {}};

    std::string text;
    for (const specs::Clause& clause : positionalFacts({scalars, arrays, others}, kernel))
        text += toString(clause);
    EXPECT_EQ(text, "arg(n, -1)arg(scale, 0x1p+1f)buffer-bytes(out, 64)");
    EXPECT_THROW(positionalFacts({{Positional::Kind::ArrayBytes, {"k"}, {}}}, kernel), InputError);
}

} // namespace
} // namespace gridproof::verify
