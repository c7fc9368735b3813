#include "tests/replay/scene.h"

#include <gtest/gtest.h>

namespace gridproof::tests {
namespace {

using enum Property;
using replay::Effort;

constexpr auto cuda = Language::Cuda;
constexpr auto clean = "the run ended with no defect";
constexpr auto handshake = "a lock or a fence-and-flag handshake may order the accesses";

void expectSeen(std::initializer_list<std::pair<Scene, std::string>> rows) {
    for (const auto& [scene, expected] : rows)
        EXPECT_EQ(scene.seen(), expected) << scene.body << '\n' << scene.facts;
}

TEST(Replay, BarriersOrderTheirOwnGroupAndAddressSpace) {
    const auto around = [](const std::string& between) { return "a[g] = g;\n" + between + "\nb[g] = a[g ^ n];"; };
    expectSeen({
        {{.body = around(""), .n = 1}, "race 1 3"},
        {{.body = around("barrier(CLK_GLOBAL_MEM_FENCE);"), .n = 1}, clean},
        {{.body = around("barrier(CLK_LOCAL_MEM_FENCE);"), .n = 1}, "race 1 3"},
        {{.body = around("mem_fence(CLK_GLOBAL_MEM_FENCE);"), .n = 1}, "race 1 3"},
        {{.body = around("barrier(CLK_GLOBAL_MEM_FENCE);"), .n = 4, .suspects = {0, 4}}, "race 1 3"},
        {{.body = around(""), .n = 4, .suspects = {0, 4}, .options = {.onlyWithinGroups = true}}, clean},
        {{.body = around("cooperative_groups::this_grid().sync();"), .n = 4, .suspects = {0, 4}, .language = cuda},
         clean},
        {{.body = around("__syncwarp();"), .local = 64, .n = 1, .language = cuda}, clean},
        {{.body = around("__syncwarp();"), .local = 64, .n = 32, .suspects = {0, 32}, .language = cuda}, "race 1 3"},
        {{.body = around("__shfl_sync(~0u, 0, 0);"), .n = 1, .language = cuda}, "race 1 3"},
        {{.body = around("if (l == 0) return; __syncthreads();"), .n = 1, .language = cuda}, "race 1 3"},
        {{.body = around(""), .n = 1, .options = {.lockStepWidth = 2}}, clean},
        {{.body = around(""), .n = 2, .suspects = {0, 2}, .options = {.lockStepWidth = 2}}, "race 1 3"},
        {{.body = "a[g / 2] = g;", .options = {.lockStepWidth = 2}}, "race 1"},
    });
}

TEST(Replay, OrderIsTransitive) {
    const auto chain = [](const std::string& second) {
        return "if (l == 0) a[g] = 1;\nif (l < 2) __syncwarp(3);" + second + "\nif (l == 2) a[g - 2] = 2;";
    };
    expectSeen({
        {{.body = chain("if (l == 1 || l == 2) __syncwarp(6);"), .suspects = {0, 2}, .language = cuda}, clean},
        {{.body = chain("if (l >= 2) __syncwarp(12);"), .suspects = {0, 2}, .language = cuda}, "race 1 3"},
        {{.body = chain("if (l == 0) return; __syncthreads();"), .suspects = {0, 2}, .language = cuda}, clean},
    });
}

TEST(Replay, AtomicsRaceOnlyOutsideTheirScope) {
    expectSeen({
        {{.body = "atomicAdd(a, 1);", .suspects = {0, 4}, .language = cuda}, clean},
        {{.body = "atomicAdd_block(a + g / 4, 1);", .language = cuda}, clean},
        {{.body = "atomicAdd_block(a, 1);", .suspects = {0, 4}, .language = cuda}, "race 1"},
        {{.body = "atomic_inc(a);\nb[g] = a[0];"}, "race 1 2"},
    });
}

TEST(Replay, WhatAHandshakeMayOrderIsNoDefect) {
    const auto lastGroup = [](const std::string& fence) -> Scene {
        return {.body = "a[g] = 1;" + fence + "\nif (atomicAdd(b, 1) == 1) f[0] = a[1 - g];",
                .facts = "requires(b[0] == 0)",
                .local = 1,
                .language = cuda,
                .effort = Effort::Search};
    };
    expectSeen({
        {lastGroup("__threadfence();"), handshake},
        {lastGroup(""), "race 1 2"},
        {{.body = "while (atomic_cmpxchg(b, 0, 1) != 0) {}\na[0] += 1;\natomic_xchg(b, 0);",
          .facts = "requires(b[0] == 0)",
          .effort = Effort::Search},
         handshake},
        {{.body = "while (atomic_cmpxchg(b, 0, 1) != 0) {}\natomic_xchg(b, 0);\na[0] += 1;"}, "race 3"},
        {{.body = "volatile int *flag = b;\nif (g == 1) { a[0] = 1; __threadfence(); *flag = 1; }\n"
                  "if (g == 0) { while (*flag == 0) {} f[0] = a[0]; }",
          .facts = "requires(b[0] == 0)",
          .language = cuda},
         handshake},
    });
}

TEST(Replay, ASpinningLoopLetsOtherGroupsRun) {
    expectSeen({{{.body = "if (g == 11) atomic_xchg(b, 1);\nwhile (atomic_add(b, 0) == 0) {}\na[0] = g;",
                  .facts = "requires(b[0] == 0)",
                  .groups = 3},
                 "race 3"}});
}

TEST(Replay, AnAsyncCopyLastsFromIssueToWait) {
    const std::string issue = "__local int t[4]; event_t e = async_work_group_copy(t, b, 4, 0);\n";
    expectSeen({
        {{.body = issue + "wait_group_events(1, &e);\na[g] = t[3 - l];"}, clean},
        {{.body = issue + "barrier(CLK_LOCAL_MEM_FENCE);\na[g] = t[3 - l]; wait_group_events(1, &e);"}, "race 1 3"},
        {{.body = issue + "wait_group_events(1, &e);", .facts = "buffer(b, 3)", .property = Bounds, .suspects = {0}},
         "bounds 1"},
    });
}

TEST(Replay, Divergence) {
    const auto diverging = [](std::string body, Language language = Language::OpenCl, CheckOptions options = {}) {
        return Scene{.body = std::move(body), .property = Divergence, .language = language, .options = options};
    };
    expectSeen({
        {diverging("if (l == 0) barrier(1);"), "divergence 1"},
        {diverging("barrier(l == 0 ? 1 : 2);"), "divergence 1"},
        {diverging("for (int i = 0; i < 2; ++i) if (i == l % 2) barrier(1);"), "divergence 1"},
        {diverging("for (int i = 0;; ++i) if (i == l % 2) { barrier(1); break; }"), "divergence 1"},
        {diverging("if (l == 0) __syncthreads();", cuda), clean},
        {diverging("if (l == 0) __syncthreads();", cuda, {.strictBarriers = true}), "divergence 1"},
        {diverging("if (l == 0) __syncwarp();\nelse __syncwarp();", cuda), clean},
        {diverging("if (l == 0) __syncwarp();\n__syncthreads();", cuda), "divergence 1 2"},
        {diverging("if (l < 3) __syncwarp(1u << l | 1u << (l + 1) % 3);", cuda), "divergence 1"},
        {diverging("if (g < 4) cooperative_groups::this_grid().sync();", cuda), "divergence 1"},
    });
}

TEST(Replay, CollectivesGiveTheirValues) {
    const auto indexedBy = [](const std::string& value, const std::string& size, bool isCuda) {
        return Scene{.body = "b[g] = a[" + value + "];",
                     .facts = "buffer(a, " + size + ")" + (isCuda ? "" : " cl-std(CL2.0)"),
                     .property = Bounds,
                     .suspects = {0},
                     .language = isCuda ? cuda : Language::OpenCl};
    };
    const std::vector<std::tuple<std::string, int, bool>> largest{{"__shfl_xor_sync(~0u, l * 5, 1) + l", 17, true},
                                                                  {"__ballot_sync(~0u, l & 1)", 10, true},
                                                                  {"work_group_reduce_add(l)", 6, false},
                                                                  {"work_group_scan_exclusive_add(l)", 3, false}};
    for (const auto& [value, most, isCuda] : largest)
        expectSeen({{indexedBy(value, std::to_string(most), isCuda), "bounds 1"},
                    {indexedBy(value, std::to_string(most + 1), isCuda), clean}});
}

TEST(Replay, BoundsAreThoseOfEachObject) {
    const auto bounded = [](std::string body, std::string facts) {
        return Scene{.body = std::move(body), .facts = std::move(facts), .property = Bounds, .suspects = {7}};
    };
    expectSeen({
        {bounded("a[g] = 1;", "buffer(a, 8)"), clean},
        {bounded("a[g] = 1;", "buffer(a, 7)"), "bounds 1"},
        {bounded("a[g + 100] = 1;", ""), clean},
        {bounded("a[g] = ((__global char *)b)[LONG_MAX];", ""), clean},
        {bounded("int x = b[g];\na[g] = x;", "buffer(a, 7) buffer(b, 7)"), "bounds 2; bounds 1"},
        {bounded("int x = b[g];\na[x + g] = x;", "buffer(a, 7) buffer(b, 7)"), "bounds 1"},
        {bounded("b[g] = 1;", "buffer(a, 100) window(b, a, 16) buffer(b, 7)"), "bounds 1"},
        {{.body = "a[g + 2] = 1;\nf[g] = b[g];", .facts = "window(b, a, 4)"}, "race 1 2"},
    });
}

TEST(Replay, NothingMayDependOnWhatIsNotModelled) {
    const std::string unknown = "int x; asm(\"mov.u32 %0, %%clock;\" : \"=r\"(x));\n";
    const std::string blame = "it depends on an unmodelled value at line 1";
    expectSeen({
        {{.body = unknown + "a[x] = g;", .language = cuda}, blame},
        {{.body = unknown + "if (x == 0) a[0] = g;", .language = cuda}, blame},
        {{.body = unknown + "if (x != 0) return;\na[0] = g;", .language = cuda}, blame},
        {{.body = unknown + "if (x != 0) b[g] = g;\na[b[g]] = g;", .language = cuda}, blame},
        {{.body = unknown + "if (x != 0) __syncthreads();\na[l] = a[l ^ 1];", .language = cuda}, blame},
        {{.body = unknown + "a[0] = x;", .language = cuda, .options = {.allowSameValueWrites = true}}, blame},
        {{.body = unknown + "if (x != 0) b[g] = g;\na[0] = x;", .language = cuda}, "race 3"},
        {{.body = "elsewhere(b);\na[0] = g;"}, "it comes after a call to `elsewhere`, which has no body, at line 1"},
    });
}

TEST(Replay, TheLaunchMustBeLegal) {
    expectSeen({
        {{.body = "a[0] = g;", .facts = "requires(n > 0)"}, "it breaks `n > 0`"},
        {{.body = "a[0] = g;", .facts = "buffer(b, n - 1)"}, "a buffer has no valid size"},
        {{.body = "a[0] = g;", .suspects = {0, 8}}, "its work-items are not part of the launch"},
        {{.body = "__requires(b[n] == __other_int(b[n]));\na[0] = g;"}, "race 2"},
        {{.body = "__requires(g == __other_int(g));\na[0] = g;"}, "it depends on an unmodelled value at line 1"},
        {{.body = "a[0] = g;\n__requires(n == 1);"}, "it breaks the assumption at line 2"},
        {{.body = "a[0] = g;", .facts = "buffer(b, 9) distinct(b) requires(b[_] >= 0 && b[_] < 8)"},
         "no contents of `b` were found that satisfy the facts"},
    });
}

TEST(Replay, HugeBuffersAreFilledToFitTheFacts) {
    const auto filled = [](const std::string& facts, const std::string& test) {
        return Scene{.body = "if (" + test + ") a[0] = g;",
                     .facts = "buffer(b, 1 << 30) " + facts,
                     .cellsOfB = {{5, 7}, {1000, 7}, {2000, 5000}}};
    };
    expectSeen({
        {filled("requires(b[_] > 3 && b[_] <= 5000)", "b[1000] == 7 && b[77] > 3"), "race 1"},
        {filled("requires(b[_] > 3)", "b[77] <= 3"), clean},
        {filled("requires(b[_] <= b[_ + 1] && b[0] == 2)", "b[5] == 7"), "race 1"},
        {filled("requires(b[_] <= b[_ + 1]) requires(b[0] == 2)", "b[77] == 7 && b[2000] == 5000"), "race 1"},
        {filled("requires(b[_] < b[_ + 1])", "b[5] == 7 && b[2000] == 5000"), "race 1"},
        {filled("distinct(b) requires(b[_] >= 0 && b[_] < 1 << 30)", "b[5] == 7 && b[2000] == 5000"), "race 1"},
        {filled("distinct(b)", "b[5] == b[1000] || b[5] == b[7]"), clean},
        {filled("requires(b[_] < 5000)", "b[2000] == 5000"), clean},
    });
}

TEST(Replay, TheCostFollowsTheSuspects) {
    expectSeen({
        {{.body = "barrier(1);\na[l] = g;",
          .groups = 1 << 14,
          .local = 1 << 16,
          .suspects = {0, (1 << 30) - (1 << 16)}},
         "race 2"},
        {{.body = "int s = 0; for (int i = 0; i < n; ++i) s += i & 1;\nb[g] = a[s];",
          .facts = "buffer(a, 250000)",
          .n = 500'000,
          .property = Bounds,
          .suspects = {0}},
         "bounds 2"},
        {{.body = "for (uint i = 0; i != n; ++i) {}\na[0] = g;", .n = 1 << 30}, "the run was too long to follow"},
        {{.body = "cooperative_groups::this_grid().sync();\na[0] = g;", .groups = 1 << 20, .language = cuda},
         "over 65536 work-items must meet at the grid sync at line 1"},
    });
}

TEST(Replay, AnAtomicGetsTheValueThatTheWitnessWants) {
    const auto ticket = [](const std::string& facts, std::uint64_t groups) {
        return Scene{.body = "a[atomic_inc(b)] = g;",
                     .facts = "buffer(a, 20000) " + facts,
                     .groups = groups,
                     .property = Bounds,
                     .suspects = {0},
                     .wish = 20'000};
    };
    expectSeen({
        {ticket("", 2), "bounds 1"},
        {ticket("requires(b[0] == 0)", 1 << 20), "bounds 1"},
        {ticket("requires(b[0] == 0)", 5000), clean},
    });
}

TEST(Replay, SearchTriesOtherData) {
    for (const std::string test :
         {"f[g] > 1e6f", "sqrt(f[g]) == 1.0f", "b[g] == 1234", "f[g] * f[g + 9] < 0", "n > 20"}) {
        const std::string body = "if (" + test + ") a[0] = g;";
        EXPECT_EQ((Scene{.body = body, .effort = Effort::Search}.seen()), "race 1") << test;
    }
    expectSeen({{{.body = "if (f[g] != f[g] * 1 && f[g] > 0) a[0] = g;", .effort = Effort::Search}, clean}});
}

TEST(Replay, WritesOfOneValueAreLabelled) {
    EXPECT_TRUE(Scene{.body = "a[0] = n;"}.run().defects.at(0).sameValue);
    EXPECT_FALSE(Scene{.body = "a[0] = b[g];"}.run().defects.at(0).sameValue);
    expectSeen({{{.body = "a[0] = n;", .options = {.allowSameValueWrites = true}}, clean},
                {{.body = "a[0] = b[g];", .options = {.allowSameValueWrites = true}}, "race 1"}});
}

TEST(Replay, ADefectSaysWhatLuckItNeeds) {
    const auto defectOf = [](const std::string& body, std::optional<std::uint64_t> wish = {}) {
        return Scene{.body = body,
                     .facts = "buffer(a, 8)",
                     .property = Bounds,
                     .suspects = {0},
                     .wish = wish,
                     .effort = Effort::Search}
            .run()
            .defects.at(0);
    };
    const ir::Defect undefined = defectOf("if (g / n == 77) a[8] = 0;", 77);
    ASSERT_EQ(undefined.undefinedValues.size(), 1U);
    EXPECT_EQ(undefined.undefinedValues[0].value, 77U);
    EXPECT_TRUE(defectOf("__local int t[4]; a[t[l] + g] = 0;").readsUninitialised);
    EXPECT_TRUE(defectOf("a[atomic_inc(b)] = 0;", 8).needsSchedule);
    const ir::Defect plain = defectOf("__local int t[4]; int x = 0; if (t[l] > g / n) x = 1; a[g + 8] = x;");
    EXPECT_TRUE(plain.undefinedValues.empty() && !plain.readsUninitialised && !plain.needsSchedule);
}

TEST(Replay, ADefectTellsItsStory) {
    const Scene scene{.body = "for (int i = 0; i < 5; ++i) { barrier(CLK_LOCAL_MEM_FENCE);\n"
                              "if (i == 2 + l && b[3] == 9) a[6] = l; }",
                      .facts = "buffer(a, 8)",
                      .groups = 1,
                      .cellsOfB = {{3, 9}}};
    const ir::Defect defect = scene.run().defects.at(0);
    EXPECT_EQ(defect.unordered, ir::Unordered::WrongFence);
    EXPECT_EQ(defect.offset, 24);
    EXPECT_EQ(defect.contents.at(defect.object).bytes, 32U);
    EXPECT_EQ(defect.contents.at(defect.object + 1).cells.at(0).offset, 12);
    for (std::uint64_t id = 0; id < 2; ++id) {
        const ir::Event& event = defect.events.at(id);
        EXPECT_EQ(event.workItem.local[0], id);
        EXPECT_EQ(event.access, ir::AccessKind::Write);
        EXPECT_EQ(event.iterations.at(0).number, 2 + id);
        EXPECT_EQ(event.barrierCount, 3 + id);
        EXPECT_EQ(event.barriersPassed.back().iterations.at(0).number, 2 + id);
    }
}

} // namespace
} // namespace gridproof::tests
