// Loops, sites, objects and limits.
#include "frontend/frontend.h"
#include "tests/lower/lowered.h"

#include <gtest/gtest.h>

namespace gridproof::tests {
namespace {

using ir::Op;

std::vector<std::size_t> leftLoopCounts(const ir::Kernel& kernel) {
    std::vector<std::size_t> counts;
    for (const ir::Instruction& sync : instructionsOf(kernel, Op::Sync))
        counts.push_back(std::get<ir::Sync>(sync.detail).leftLoops.size());
    return counts;
}

TEST(Structure, ContinueDoesNotSplitALoop) {
    const ir::Kernel kernel = lowered(R"(kernel void k(global int* p, int n) {
        int i = 0, j;
        while (i < n) {
            if (p[i++]) continue;
            for (j = 0; j < i; j++) { if (p[j]) goto done; if (j == n) break; }
            n -= j;
        }
        done: p[0] = i + j;
    })");
    ASSERT_EQ(kernel.loops.size(), 2U);
    EXPECT_EQ(kernel.loops[1].parent, 0U);
    EXPECT_EQ(kernel.sites[kernel.loops[0].site].position.line, 3U);
}

TEST(Structure, ABarrierBeforeABreakRemembersItsLoop) {
    const std::string loop = "while (1) { if (--n) continue; wait(); break; } wait();";
    const std::string helper = "void wait() { barrier(CLK_LOCAL_MEM_FENCE); }\n";
    const std::vector<std::size_t> expected{1, 0};
    EXPECT_EQ(leftLoopCounts(lowered(helper + "kernel void k(int n) { " + loop + " }")), expected);
    EXPECT_EQ(leftLoopCounts(lowered(helper + "#define BODY " + loop + "\nkernel void k(int n) { BODY }")), expected);
}

TEST(Structure, AnUninitialisedVariableIsNotItsOtherValue) {
    const ir::Kernel kernel = lowered("kernel void k(global int* p, int n) { int i; if (n) i = 0; p[0] = i; }");
    const ir::Instruction& stored = kernel[instructionsOf(kernel, Op::Store).at(0).operands[1]];
    EXPECT_EQ(stored.op, Op::Phi);
    EXPECT_EQ(std::get<std::string>(instructionsOf(kernel, Op::Undefined).at(0).detail),
              "the uninitialised variable `i`");
}

TEST(Structure, AComponentStoreWritesOneLaneOfAWholeVector) {
    const ir::Kernel kernel = lowered("kernel void k(global int4* p) { p->z = 1; }");
    const std::vector<ir::Instruction> stores = instructionsOf(kernel, Op::Store);
    ASSERT_EQ(stores.size(), 1U);
    EXPECT_EQ(stores[0].immediate, 8U);
    EXPECT_TRUE(kernel.sites[stores[0].site].widened);
}

TEST(Structure, SitesNameTheUsersLinesOnly) {
    const ir::Kernel kernel = lowered(R"(#include <cuda_fp16.h>
        __device__ void add(half* p) { atomicAdd(p, half(1)); }
        __global__ void k(half* p) { add(p); })",
                                      Dialect::Cuda);
    const ir::Site& site = kernel.sites[instructionsOf(kernel, Op::Atomic).at(0).site];
    EXPECT_EQ(site.position.file, "test.cu");
    EXPECT_EQ(site.position.line, 2U);
    ASSERT_EQ(site.callPath.size(), 1U);
    EXPECT_EQ(site.callPath[0].function, "add");
    EXPECT_EQ(site.callPath[0].position.line, 3U);
}

TEST(Structure, OnlyConstantsOfTheLanguageHaveContents) {
    const ir::Kernel kernel =
        lowered(R"(__constant__ short open[2] = {1, 2}; __constant__ const short fixed[2] = {3, 4};
        __global__ void k(int* p, int n) { p[0] = open[n] + fixed[n]; })",
                Dialect::Cuda);
    ASSERT_EQ(kernel.objects.size(), 5U);
    EXPECT_TRUE(kernel.objects[3].contents.empty());
    EXPECT_EQ(kernel.objects[4].contents, (std::vector<std::uint8_t>{3, 0, 4, 0}));
}

TEST(Structure, AtomicsKeepOrderScopeAndSignedness) {
    const ir::Kernel kernel = lowered(R"(kernel void k(global atomic_uint* p) {
        atomic_fetch_min_explicit(p, 1, memory_order_release, memory_scope_work_group);
        atomic_load(p);
    })");
    const std::vector<ir::Instruction> atomics = instructionsOf(kernel, Op::Atomic);
    const auto fields = [&](std::size_t index) {
        const auto& atomic = std::get<ir::Atomic>(atomics.at(index).detail);
        return std::tuple(atomic.combine, atomic.scope, atomic.acquires, atomic.releases);
    };
    EXPECT_EQ(fields(0), std::tuple(ir::Combine::UMin, ir::Scope::Group, false, true));
    EXPECT_EQ(fields(1), std::tuple(ir::Combine::Keep, ir::Scope::Device, true, false));
}

TEST(Structure, ReadsInAnnotationsAreUnchecked) {
    const ir::Kernel kernel =
        lowered("kernel void k(global int* p) { __requires(p[0] && p[1] > 0); p[2] = 0; }", Dialect::GpuVerifyOpenCl);
    std::vector<bool> unchecked;
    for (const ir::Instruction& access : instructionsOf(kernel, Op::Access))
        unchecked.push_back(kernel.sites[access.site].unchecked);
    EXPECT_EQ(unchecked, (std::vector{true, true, false}));
}

TEST(Structure, KernelsThatShareAHelperLowerAlikeEachTime) {
    frontend::Source source{"test.cl"};
    source.text = "int f(int n) { int i; if (n) i = 1; return i; } kernel void k(global int* p) { p[0] = f(p[1]); }";
    const auto unit = frontend::compile(source);
    const std::string first = ir::toString(unit->lower(0));
    EXPECT_NE(first.find("undefined"), std::string::npos);
    EXPECT_EQ(ir::toString(unit->lower(0)), first);
}

TEST(Structure, AnInliningExplosionIsRefused) {
    std::string source = "void f0(global int* p) { *p = 0; }\n";
    for (int level = 1; level <= 40; ++level) {
        const std::string call = "f" + std::to_string(level - 1) + "(p);";
        source += "void f" + std::to_string(level) + "(global int* p) {";
        source.append(call).append(call).append("}\n");
    }
    EXPECT_THROW(lowered(source + "kernel void k(global int* p) { f40(p); }"), InputError);
}

} // namespace
} // namespace gridproof::tests
