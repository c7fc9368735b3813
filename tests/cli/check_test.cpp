// Facts, flags and exit codes, through the program.
#include "specs/facts.h"
#include "support/files.h"
#include "tests/cli/harness/program.h"
#include "tests/cli/kernels.h"

namespace gridproof::testing {
namespace {

class Check : public Program {};

TEST_F(Check, TheExitCodeIsTheFirstOfBadInputDefectUndecidedProved) {
    write("proved.cl", fillFacts + fill());
    write("undecided.cl", fill());
    write("defect.cl", countFacts + count());
    write("bad.cl", "__kernel void k() { nope; }");
    EXPECT_EQ(run("proved.cl").code, 0);
    EXPECT_EQ(run("check proved.cl undecided.cl").code, 3);
    EXPECT_EQ(run("undecided.cl defect.cl proved.cl").code, 1);
    const Finished all = json("defect.cl bad.cl proved.cl");
    EXPECT_EQ(all.code, 2);
    EXPECT_EQ(all.verdicts(), "count defect,  error, fill proved");
    EXPECT_TRUE(contains(all.err, "bad.cl:1:21"));
}

TEST_F(Check, BadInputNamesItsPlaceAndCause) {
    write("k.cl", fill());
    write("empty.cl", "");
    write("binary.cl", std::string("\177ELF\0\0\1", 7));
    write("typo.cl", "// gridproof: buffer(ouy, 4)\n" + fill());
    write("orphan.cl", fill() + fillFacts);
    write("other.cl", "// gridproof: kernel(scan)\n" + fill());
    write("k.txt", fill());
    write("typo.toml", "[[launch]]\nfile = 'k.cl'\nrequires = ['n > 0', '1 < nn']\n");
    write("gone.toml", "[[launch]]\nfile = 'gone.cl'\n");
    const std::pair<const char*, const char*> rows[]{
        {"", "no gridproof.toml"},
        {"gone.cl", "no such file"},
        {"empty.cl", "no kernel"},
        {"binary.cl", "binary"},
        {"k.txt", "--opencl"},
        {"typo.cl", "typo.cl:1:22"},
        {"typo.cl", "did you mean `out`"},
        {"orphan.cl", "orphan.cl:4:15"},
        {"other.cl", "belongs to `fill`"},
        {"typo.toml", "typo.toml:3:27"},
        {"gone.toml", "gone.toml:2:9"},
        {"k.cl --globl 4", "did you mean `--global`"},
        {"k.cl --global", "--global"},
        {"k.cl --kernel fil", "did you mean `fill`"},
        {"k.cl --alias out=ou", "did you mean `out`"},
        {"k.cl --requires 'n > 0' --requires 'n < 0'", "no launch"},
        {"k.cl --format jsno", "did you mean `json`"},
        {"k.cl --format json --format html", "two reports"},
        {"k.cl -o ./k.cl", "would overwrite"},
        {"k.cl --shard 3/2", "K/N"},
        {"k.cl -j 0", "from 1 to"},
        {"k.cl --timeout soon", "seconds"},
        {"k.cl --baseline k.cl", "not a baseline"},
        {"k.cl -o k.cl/report.json", "cannot write"},
    };
    for (const auto& [arguments, message] : rows) {
        const Finished finished = run(arguments);
        EXPECT_EQ(finished.code, 2) << arguments;
        EXPECT_TRUE(contains(finished.err, message)) << arguments;
    }
}

TEST_F(Check, FlagsOverrideTheSpecFileAndThatOverridesComments) {
    write("k.cl", "// gridproof: global(64) local(8) buffer(out, 1)\n" + fill());
    write("gridproof.toml", "[[launch]]\nfile = 'k.cl'\nbuffer = { out = 64 }\n");
    EXPECT_EQ(run("k.cl").code, 1);
    EXPECT_EQ(run("").code, 0);
    EXPECT_EQ(run("--buffer out=63").code, 1);
}

TEST_F(Check, ACommentBelongsToTheKernelThatFollowsOrContainsIt) {
    write("k.cl",
          "// gridproof: buffer(out, 1)\nvoid helper() {}\n" + fill("a") +
              "__kernel void b(__global int *out) {\n// gridproof: buffer(out, 64)\nout[get_global_id(0)] = 1; }\n"
              "#if 0\n// gridproof: buffer(out, 64)\n#endif\n" +
              fill("c"));
    EXPECT_EQ(json("k.cl --global 64").verdicts(), "a defect, b proved, c undecided");
    EXPECT_EQ(json("k.cl --global 64 --kernel c").verdicts(), "c undecided");
}

TEST_F(Check, AFlagAppliesToTheKernelsThatHaveItsNames) {
    write("a.cl", fill());
    write("b.cl", count());
    write("both.cl", fill() + count());
    for (const std::string files : {"both.cl", "a.cl b.cl"}) {
        const std::string shared = files + " --global 1 --buffer out=n --requires 'n > 0' --buffer total=1";
        EXPECT_EQ(json(shared).verdicts(), "fill proved, count proved");
        const Finished typo = run(shared + " --nullable totl");
        EXPECT_EQ(typo.code, 2);
        EXPECT_TRUE(contains(typo.err, "did you mean `total`"));
        EXPECT_EQ(json(files + " --kernel count --global 1 --buffer total=1").verdicts(), "count proved");
    }
}

TEST_F(Check, ASpecFileHoldsNamedLaunchesAndKernelPicksAmongThem) {
    write("src/k.cl", fill() + count());
    write("specs/gridproof.toml", R"(version = 1
        [defaults]
        file = "../src/k.cl"
        global = 64
        buffer = { out = 64, total = 1 }
        [[launch]]
        kernel = "fill"
        [[launch]]
        kernel = "count"
        [[launch]]
        kernel = "fill"
        name = "large"
        global = 128)");
    EXPECT_EQ(json("specs").verdicts(), "fill proved, count defect, fill[large] defect");
    EXPECT_EQ(json("specs/gridproof.toml --kernel count").verdicts(), "count defect");
}

TEST_F(Check, ABadEntryCostsOnlyItself) {
    write("k.h", fillFacts + fill());
    write("gridproof.toml", R"([[launch]]
        file = "gone.cl"
        [[launch]]
        file = "k.h"
        [[launch]]
        file = "k.h"
        language = "opencl")");
    EXPECT_EQ(json("").verdicts(), " error,  error, fill proved");
}

TEST_F(Check, SweepsAndLaunchesInCommentsConcernOnlyTheirKernel) {
    write("k.cl", "// gridproof: sweep(N, 8, 9) global(N) buffer(out, 8)\n" + fill("a") +
                      "// gridproof: buffer(out, N) launch(fits) global(8) launch(over) global(9)\n" + fill("b"));
    EXPECT_EQ(json("k.cl").verdicts(), "a[N=8] proved, a[N=9] defect, b[fits] proved, b[over] defect");
    EXPECT_EQ(json("k.cl -DN=9").verdicts(), "a defect, b[fits] proved, b[over] proved");
    EXPECT_EQ(json("k.cl --kernel a --sweep N=1,16").verdicts(), "a[N=1] proved, a[N=16] defect");
}

TEST_F(Check, ACommentMakesItsInstantiations) {
    write("k.cu", "// gridproof: grid(1) block(8) buffer(out, 8)\n"
                  "// gridproof: launch(one) kernel(step<1>) launch(two) kernel(step<2>)\n"
                  "template <int S> __global__ void step(int *out) { out[threadIdx.x * S] = 0; }\n");
    EXPECT_EQ(json("k.cu").verdicts(), "step<1>[one] proved, step<2>[two] defect");
    EXPECT_EQ(json("k.cu --kernel 'step<2>'").verdicts(), "step<2>[two] defect");
}

TEST_F(Check, HostCodeGivesTheFactsThatTheUserDoesNot) {
    write("k.cu", "__global__ void fill(int *out, int n) { if (threadIdx.x < n) out[threadIdx.x] = 0; }\n"
                  "int main() { int *d;\n"
                  "    cudaMalloc(&d, 40 * sizeof(int));\n"
                  "    fill<<<1, 64>>>(d, 40); }\n");
    const Finished derived = run("k.cu");
    EXPECT_EQ(derived.code, 0);
    EXPECT_TRUE(contains(derived.out, "from k.cu:3: buffer(out, 40)"));
    EXPECT_EQ(run("k.cu --arg n=41").code, 1);
    const Finished contradicted = run("k.cu --requires 'n == 39'");
    EXPECT_EQ(contradicted.code, 0);
    EXPECT_TRUE(contains(contradicted.out, "set aside"));
    EXPECT_EQ(run("k.cu --requires 'n < 0 && n > 0'").code, 2);
}

TEST_F(Check, BuildOptionsAreJoinedOrSeparate) {
    write("inc/n.h", "#if __OPENCL_C_VERSION__ != 200 || A != 1\n#error\n#endif\n");
    write("k.cl", "#include <n.h>\n" + fillFacts + fill());
    EXPECT_EQ(run("k.cl -DA=1 -Iinc -cl-std=CL2.0 -cl-fast-relaxed-math").code, 0);
    EXPECT_EQ(run("-D A -I inc -cl-std CL2.0 k.cl").code, 0);
    EXPECT_EQ(run("k.cl -DA=1 -Iinc").code, 2);
}

TEST_F(Check, BuffersMayBeTheSameOrWindowsOfOne) {
    write("k.cl", "// gridproof: global(64) buffer(in, 65) buffer(out, 65)\n"
                  "__kernel void copy(__global int *in, __global int *out, int shift) {\n"
                  "    out[get_global_id(0)] = in[get_global_id(0) + shift]; }\n");
    const std::pair<const char*, const char*> rows[]{
        {"--arg shift=1", "copy proved"},
        {"--arg shift=1 --may-alias in=out", "copy defect"},
        {"--arg shift=0 --may-alias in=out", "copy proved"},
        {"--arg shift=0 --window in=pool,0 --window out=pool,256", "copy proved"},
        {"--arg shift=0 --window in=pool,0 --window out=pool,252", "copy defect"},
    };
    for (const auto& [arguments, verdicts] : rows)
        EXPECT_EQ(json(std::string("k.cl ") + arguments).verdicts(), verdicts) << arguments;
}

TEST_F(Check, FilesAsPeopleSaveThemGiveTheSameFinding) {
    write("clean.cl", "// note\n" + countFacts + count());
    write("dé jà/ядро 1.cl", "\xEF\xBB\xBF// caf\xE9\r\n//\tgridproof:\tglobal(64) local(8)\r\n"
                             "__kernel void count(__global int *total) {\r\n    total[0] += 1;\r\n}");
    write("dé jà/s.toml", "\xEF\xBB\xBF# é\r\n[[launch]]\r\nfile = 'ядро 1.cl'\r\nbuffer.total = 1\r\n");
    const std::vector<ResultView> results = json("clean.cl 'dé jà/s.toml'").results();
    ASSERT_EQ(results.size(), 2U);
    EXPECT_EQ(results[1].file, "dé jà/ядро 1.cl");
    EXPECT_EQ(results[1].properties, results[0].properties);
    EXPECT_EQ(results[1].findings.at(0).lines, std::set{4U});
    EXPECT_EQ(results[1].findings.at(0).columns, results[0].findings.at(0).columns);
}

TEST_F(Check, OneRunWritesSeveralFormats) {
    write("k.cl", countFacts + count());
    const Finished finished = run("k.cl --format text,sarif,junit -o out/r.xml -o out/r --format html=r.htm");
    EXPECT_EQ(finished.code, 1);
    EXPECT_TRUE(contains(finished.out, "data race"));
    EXPECT_TRUE(contains(read("out/r"), "2.1.0"));
    EXPECT_TRUE(contains(read("out/r.xml"), "<testsuite"));
    EXPECT_TRUE(contains(read("r.htm"), "<html"));
    EXPECT_EQ(run("k.cl -o r.json").out, "");
    EXPECT_TRUE(contains(read("r.json"), "\"results\""));
}

TEST_F(Check, ColourAndProgressAreForTerminals) {
    write("k.cl", countFacts + count() + fillFacts + fill());
    const auto onTerminal = [&](const std::string& environment) {
        return shell("TERM=xterm NO_COLOR=" + environment + " script -qc '\"$GRIDPROOF\" k.cl' /dev/null").out;
    };
    const Finished piped = run("k.cl");
    EXPECT_FALSE(contains(piped.out + piped.err, "\x1b"));
    EXPECT_TRUE(contains(run("k.cl --color always").out, "\x1b[0m"));
    EXPECT_TRUE(contains(onTerminal(""), "\x1b[0m"));
    EXPECT_FALSE(contains(onTerminal("1"), "\x1b[0m"));
    EXPECT_TRUE(contains(onTerminal("1"), "verified 2 of 2"));
}

TEST_F(Check, EachStageCanBeDumpedAndTimed) {
    write("k.cl", countFacts + count());
    EXPECT_TRUE(contains(run("k.cl --dump spec").err, "buffer(total, 1)"));
    for (const std::string stage : {"ssa", "summaries", "queries"})
        EXPECT_NE(json("k.cl --dump " + stage).err, "") << stage;
    EXPECT_TRUE(contains(json("k.cl --stats").out, "peak_bytes"));
    EXPECT_FALSE(contains(json("k.cl").out, "peak_bytes"));
}

TEST_F(Check, TheManualsNameEveryFlagOfTheHelp) {
    EXPECT_TRUE(run("--version").out.starts_with("gridproof "));
    const std::string help = run("--help").out;
    std::string manual = readFile(GRIDPROOF_SOURCE_DIR "/docs/gridproof.1");
    std::erase(manual, '\\');
    const std::string pages =
        readFile(GRIDPROOF_SOURCE_DIR "/docs/cli.md") + readFile(GRIDPROOF_SOURCE_DIR "/docs/specs.md");
    for (const specs::Term& term : specs::vocabulary())
        EXPECT_TRUE(contains(help, "--" + std::string(term.name)));
    for (std::size_t at = help.find("\n  -"); at != std::string::npos; at = help.find("\n  -", at + 1)) {
        const std::size_t start = help.find("--", at);
        const std::string flag = help.substr(start, help.find_first_of(" ,", start) - start);
        EXPECT_NE(manual.find(flag), std::string::npos) << flag;
        EXPECT_NE(pages.find(flag), std::string::npos) << flag;
    }
}

class GpuVerify : public Program {};

TEST_F(GpuVerify, FlagsKeepTheirMeaning) {
    write("fill.cl", fill());
    write("same.cl", "__kernel void k(__global int *p) { p[0] = 1; }");
    write("local.cl", "__kernel void k(__global int *p) { p[get_local_id(0)] = get_group_id(0); }");
    write("stride.cl", "__kernel void k(__global int *p, int n) { p[get_global_id(0) * n] = get_global_id(0); }");
    write("assert.cl", "__kernel void k(int n) { __requires(n > 0); __assert(n > 1); }");
    write("warp.txt", "__global__ void k(int *p) { int v = p[threadIdx.x ^ 1]; p[threadIdx.x] = v + 1; }");
    const std::string range = " --local_size=[8,1] --num_groups=[4,1]";
    const std::pair<std::string, int> rows[]{
        {"fill.cl --no-inline --loop-unwind=2 --timeout=0" + range, 0},
        {"fill.cl --local_size=8 --num_groups=*", 0},
        {"fill.cl --local_size=[8,2] --global_size=[32,2] --no-benign-tolerance", 1},
        {"fill.cl --check-array-bounds --kernel-arrays=fill,128" + range, 0},
        {"fill.cl --check-array-bounds --kernel-arrays=fill,128 --global_offset=[1,0]" + range, 1},
        {"fill.cl --kernel-arrays=fil,128" + range, 2},
        {"same.cl" + range, 0},
        {"same.cl --no-benign-tolerance" + range, 1},
        {"local.cl" + range, 1},
        {"local.cl --only-intra-group" + range, 0},
        {"local.cl --only-divergence" + range, 0},
        {"stride.cl --kernel-args=k,*" + range, 1},
        {"stride.cl --kernel-args=k,0x00000003" + range, 0},
        {"stride.cl --kernel-args=k,0x1,0x2" + range, 2},
        {"assert.cl" + range, 1},
        {"assert.cl --only-requires" + range, 0},
        {"warp.txt --cuda --blockDim=32 --gridDim=1", 1},
        {"warp.txt --cuda --blockDim=32 --gridDim=1 --warp-sync=32", 0},
    };
    for (const auto& [arguments, code] : rows) {
        const Finished finished = run("gpuverify " + arguments);
        EXPECT_EQ(finished.code, code) << arguments << '\n' << finished.out << finished.err;
    }
}

TEST_F(Check, AnAlignmentDecidesCodeThatRoundsAnAddressDown) {
    write("round.cl", "// gridproof: global(1) buffer(data, 2)\n"
                      "__kernel void pair(__global short *data) { *(__global int *)((ulong)data & ~3UL) = 0; }\n");
    EXPECT_EQ(json("round.cl").verdicts(), "pair defect");
    EXPECT_EQ(json("round.cl --aligned data=4").verdicts(), "pair proved");
    EXPECT_TRUE(contains(run("round.cl --aligned data=3").err, "power of two"));
}

} // namespace
} // namespace gridproof::testing
