// Patterns and advice, from the command line. Each piece of advice is then followed as a user would follow it, from
// what the report prints, and must give a proof.
#include "tests/report/workspace.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

namespace gridproof::testing {
namespace {

struct Case {
    std::string name, file, flags, source;
    std::string pattern; ///< Of the first finding.
    std::string advice;  ///< Part of the text of some advice; empty if there must be none.

    friend void PrintTo(const Case& one, std::ostream* out) { *out << one.name; }
};

const std::vector<Case> cases{
    {"LostUpdate", "k.cl", "--global 64 --local 8 --buffer total=1", R"(
kernel void k(global int *total) {
    (*total)++;
})",
     "lost update", "use `atomic_inc(total)`"},
    {"LostUpdateSpeltOut", "k.cu", "--grid 4 --block 32 --buffer bins=16 --buffer x=128", R"(
__global__ void k(float *bins, const float *x) {
    bins[threadIdx.x % 16] = bins[threadIdx.x % 16] + x[threadIdx.x] * 2;
})",
     "lost update", "use `atomicAdd(&bins[threadIdx.x % 16], x[threadIdx.x] * 2)`"},
    {"MissingBarrier", "k.cl", "--global 256 --local 64 --buffer out=256", R"(
kernel void k(global int *out) {
    local int tile[64];
    tile[get_local_id(0)] = 1;
    out[get_global_id(0)] = tile[63 - get_local_id(0)];
})",
     "missing barrier", "add `barrier(CLK_LOCAL_MEM_FENCE)` before line 5"},
    {"MissingBarrierInLoop", "k.cu", "--grid 1 --block 64 --buffer x=64", R"(
__global__ void k(int *x) {
    for (int gap = 32; gap > 0; gap /= 2) {
        if (threadIdx.x < gap)
            x[threadIdx.x] += x[threadIdx.x + gap];
    }
})",
     "missing barrier", "add `__syncthreads()` at the end of the loop at line 3"},
    {"ReadAndWriteInOneStatement", "k.cl", "--global 64 --local 64 --buffer x=64", R"(
kernel void k(global int *x) {
    int i = get_local_id(0);
    if (i > 0)
        x[i] += x[i - 1];
})",
     "missing barrier", "read first"},
    {"WrongFence", "k.cl", "--global 64 --local 64 --buffer x=64 --buffer y=64", R"(
kernel void k(global int *x, global int *y) {
    x[get_local_id(0)] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    y[get_local_id(0)] = x[63 - get_local_id(0)];
})",
     "wrong fence", "add `CLK_GLOBAL_MEM_FENCE` to the barrier at line 4"},
    {"UnguardedInitialisation", "k.cl", "--global 64 --local 64", R"(
kernel void k() {
    local int sum;
    sum = 0;
    atomic_add(&sum, 2);
})",
     "unguarded write", "let only one work-item run line 4, and add `barrier"},
    {"SharedVariable", "k.cl", "--global 64 --local 64 --buffer out=64", R"(
kernel void k(global int *out) {
    local int mine;
    mine = get_global_id(0);
    out[get_global_id(0)] = mine;
})",
     "shared variable", "drop `local` at line 3"},
    {"BarrierAsGridSync", "k.cl", "--global 128 --local 64 --buffer x=128 --buffer y=128", R"(
kernel void k(global int *x, global int *y) {
    x[get_global_id(0)] = 1;
    barrier(CLK_GLOBAL_MEM_FENCE);
    y[get_global_id(0)] = x[127 - get_global_id(0)];
})",
     "barrier taken for grid sync", ""},
    {"PitchBelowWidth", "k.cl", "--global 16,16 --local 4,4 --checks race --requires 'pitch <= 99'", R"(
kernel void k(global int *out, uint pitch) {
    out[get_global_id(1) * pitch + get_global_id(0)] = get_global_id(0);
})",
     "index collision", "`pitch >= 16`"},
    {"IdOverflow", "k.cl", "--checks race", R"(
kernel void k(global int *out) {
    int i = get_global_id(0);
    out[i] += 1;
})",
     "ID overflow", "`get_global_size(0) <= 2147483647`"},
    {"AliasedArguments", "k.cl", "--global 8 --local 8 --checks race --alias to=from", R"(
kernel void k(global int *to, global int *from) {
    to[get_global_id(0)] = from[get_global_id(0) + 1];
})",
     "aliased arguments", ""},
    {"RepeatedIndex", "k.cl", "--global 64 --local 8 --checks race", R"(
kernel void k(global int *out, global const uint *to) {
    out[to[get_global_id(0)]] = get_global_id(0);
})",
     "index collision", "no two elements of `to`"},
    {"OffByOne", "k.cl", "--global 256 --local 64 --buffer x=n", R"(
kernel void k(global int *x, int n) {
    int i = get_global_id(0);
    if (i <= n)
        x[i] = 0;
})",
     "off by one", "change `<=` to `<` at line 4"},
    {"MissingGuard", "k.cl", "--global 256 --local 64 --buffer x=n", R"(
kernel void k(global int *x, int n) {
    int i = get_global_id(0);
    x[i] = 0;
})",
     "undersized buffer", "guard line 4"},
    {"UndersizedBuffer", "k.cl", "--global 32768 --local 64 --buffer totals=256", R"(
kernel void k(global int *totals) {
    if (get_local_id(0) == 0)
        totals[get_group_id(0)] = 0;
})",
     "undersized buffer", "`totals` needs at least 512 elements"},
    {"UncheckedIndex", "k.cl", "--global 64 --local 8 --buffer from=64 --buffer out=64 --buffer table=n", R"(
kernel void k(global int *out, global const int *from, global const int *table, int n) {
    out[get_global_id(0)] = table[from[get_global_id(0)]];
})",
     "unchecked index", "`from[_] >= 0 && from[_] < n`"},
    {"GroupLargerThanArray", "k.cu", "--grid 1 --block '*'", R"(
__global__ void k() {
    __shared__ int tile[128];
    tile[threadIdx.x] = 0;
})",
     "array overrun", "`blockDim.x <= 128`"},
    {"SizeAsProduct", "k.cl", "--global 64,64 --local 8,8 --requires 'width <= 64 && height <= 64'", R"(
kernel void k(global int *out, int width, int height) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x < width && y < height)
        out[y * width + x] = 0;
})",
     "no size", "`out` needs at least `width * height` elements"},
    {"SizeWithNoFacts", "k.cl", "", R"(
kernel void k(global float *y, uint n) {
    size_t i = get_global_id(0);
    if (i < n)
        y[i] = 0;
})",
     "no size", "`y` needs at least `n` elements"},
    {"SizeInBytesThatCannotOverflow", "k.cl", "", R"(
kernel void k(global float *y, ulong start) {
    y = (global float *)((global char *)y + start);
    y[get_global_id(0)] = 0;
})",
     "no size", "`y` needs at least `start + 4 * get_global_size(0)` bytes"},
    {"EarlyReturn", "k.cl", "--global '(n + 63) / 64 * 64' --local 64", R"(
kernel void k(uint n) {
    if (get_global_id(0) >= n)
        return;
    barrier(CLK_LOCAL_MEM_FENCE);
})",
     "early return", "`n % 64 == 0`"},
    {"ConditionalBarrier", "k.cl", "--global 64 --local 64 --buffer x=64", R"(
kernel void k(global int *x) {
    int i = get_local_id(0);
    if (i < 32) {
        x[i] = 1;
        barrier(CLK_GLOBAL_MEM_FENCE);
        x[63 - i] = x[31 - i];
    }
})",
     "conditional barrier", "move the barrier at line 6 out of the `if` at line 4"},
    {"UnevenLoop", "k.cl", "--global 64 --local 64", R"(
kernel void k() {
    for (int i = get_local_id(0); i < 100; i += 64)
        barrier(CLK_LOCAL_MEM_FENCE);
})",
     "uneven loop", ""},
    {"NoVacuousPrecondition", "k.cl", "--global 64 --local 64 --buffer x=1 --requires 'n >= 0 && n <= 9'", R"(
kernel void k(global int *x, int n) {
    if (n == 0)
        x[0] = get_global_id(0);
})",
     "unguarded write", ""},
};

std::string followed(const std::string& source, const std::string& advice) {
    std::vector<std::string> lines;
    for (const llvm::StringRef line : llvm::split(source, '\n'))
        lines.push_back(line.str());
    for (std::size_t index = 0;; ++index) {
        const std::string edit = lookUp(advice, fmt::format("edits/{}", index));
        if (edit.empty())
            break;
        const llvm::json::Value after = llvm::cantFail(llvm::json::parse(lookUp(edit, "after")));
        std::string& line = lines.at(std::stoi(lookUp(edit, "line")) - 1);
        EXPECT_EQ(std::exchange(line, ""), lookUp(edit, "before"));
        for (const llvm::json::Value& part : *after.getAsArray())
            line += part.getAsString()->str() + '\n';
    }
    const std::string facts = lookUp(advice, "facts");
    return (facts.empty() ? "" : "// gridproof: " + facts) + llvm::join(lines, "\n");
}

class Advice : public ::testing::TestWithParam<Case> {};

TEST_P(Advice, NamesThePatternAndLeadsToAProof) {
    const Case& one = GetParam();
    Workspace workspace;
    workspace.write(one.file, one.source);
    const std::string finding =
        lookUp(workspace.check(one.file + " --format json " + one.flags), "results/0/findings/0");
    EXPECT_EQ(lookUp(finding, "pattern"), one.pattern);
    if (one.advice.empty()) {
        EXPECT_EQ(lookUp(finding, "advice"), "[]");
        return;
    }
    EXPECT_TRUE(contains(lookUp(finding, "advice"), one.advice));
    for (std::size_t index = 0;; ++index) {
        const std::string advice = lookUp(finding, fmt::format("advice/{}", index));
        if (advice.empty())
            break;
        // A suggested size takes the place of the flag, and one for an array has nothing to follow.
        const bool isSize = lookUp(advice, "kind") == "size";
        if (isSize && lookUp(advice, "facts").empty())
            continue;
        workspace.write(one.file, followed(one.source, advice));
        const std::string report =
            workspace.check(one.file + ' ' + (isSize ? one.flags.substr(0, one.flags.find("--buffer")) : one.flags));
        EXPECT_EQ(workspace.status, 0) << advice << '\n' << report;
    }
}

INSTANTIATE_TEST_SUITE_P(Report, Advice, ::testing::ValuesIn(cases), [](const auto& info) { return info.param.name; });

} // namespace
} // namespace gridproof::testing
