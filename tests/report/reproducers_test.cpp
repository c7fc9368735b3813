// Reproducers, run by tools that share nothing with gridproof.
#include "tests/report/workspace.h"

namespace gridproof::testing {
namespace {

constexpr const char* overrun = R"(#include "limits/mark.h"
kernel void k(global int *out, global const int *flags, local int *scratch, int2 shift) {
    if (flags[get_global_id(0)] == MARK + EXTRA && shift.y == 3)
        out[get_global_id(0)] = 7;
})";

/// The defect needs a header, a macro, a vector argument and one particular input.
void writeOverrun(Workspace& workspace) {
    workspace.write("my kernels/k.cl", overrun);
    workspace.write("my headers/limits/mark.h", "#define MARK 1234\n");
    workspace.check("'my kernels/k.cl' -I 'my headers' -D 'EXTRA=1 + 1' --global 64 --local 16 --buffer out=60 "
                    "--buffer flags=64 --buffer scratch=16 --reproducers found");
    ASSERT_EQ(workspace.status, 1);
    workspace.shell("rm -r 'my kernels' 'my headers'");
}

TEST(Reproducers, OclgrindRunsTheSimulation) {
    Workspace workspace;
    writeOverrun(workspace);
    EXPECT_TRUE(workspace.has("found/k-bounds-4/launch.sim"));
    EXPECT_TRUE(contains(workspace.shell("sh found/k-bounds-4/run.sh"), "Invalid write of size 4"));
}

TEST(Reproducers, TheHostProgramShowsAnOverrunOnADevice) {
    Workspace workspace;
    writeOverrun(workspace);
    EXPECT_TRUE(contains(workspace.shell("POCL_CACHE_DIR=$PWD/cache sh found/k-bounds-4/run.sh device"),
                         "the kernel wrote byte 240 of out, which has 240 bytes"));
    EXPECT_EQ(workspace.status, 1);
}

TEST(Reproducers, ALaunchThatNoSimulationCanSayRunsAsAProgram) {
    Workspace workspace;
    workspace.write("k.cl", "kernel void k(global int *to, global int *from) {\n"
                            "    to[get_global_id(0)] = from[get_global_id(0) + 1];\n}");
    workspace.check(
        "k.cl -cl-std=CL3.0 --global 8 --local 4 --offset 2 --alias to=from --checks race --reproducers found");
    EXPECT_FALSE(workspace.has("found/k-race-2/launch.sim"));
    EXPECT_TRUE(contains(workspace.shell("sh found/k-race-2/run.sh"), "Read-write data race"));
}

TEST(Reproducers, OclgrindSeesADivergence) {
    Workspace workspace;
    workspace.write("k.cl", "kernel void k(int n) {\n    if (get_local_id(0) < n) barrier(CLK_LOCAL_MEM_FENCE);\n}");
    workspace.check("k.cl -cl-std=CL3.0 --global 8 --local 8 --reproducers found");
    EXPECT_TRUE(contains(workspace.shell("sh found/k-divergence-2/run.sh"), "divergence"));
}

TEST(Reproducers, NvccBuildsOneForATemplateWithAStructArgument) {
    Workspace workspace;
    workspace.write("k.cu", R"(struct View { int size; float *data; };
template <int Step> __global__ void k(View view) { view.data[threadIdx.x * Step] = 0; }
int main() { return 0; })");
    workspace.check("k.cu --kernel 'k<2>' --grid 1 --block 32 --buffer view.data=32 --reproducers found");
    EXPECT_TRUE(contains(workspace.read("found/k_2_-bounds-2/host.cu"), "(const void *)&k<2>"));
    if (workspace.shell("command -v nvcc").empty())
        GTEST_SKIP() << "nvcc is not installed";
    const std::string log = workspace.shell("ARCH=sm_80 sh found/k_2_-bounds-2/run.sh build");
    EXPECT_EQ(workspace.status, 0) << log;
}

} // namespace
} // namespace gridproof::testing
